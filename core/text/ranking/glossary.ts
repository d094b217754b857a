import { stemOf, termIds } from './terms.ts'

/**
 * Words of software and office work in both languages, model-written. They go before the dictionary, which lacks many of these
 * senses. A comma separates equivalents.
 */
const GLOSSARY = `
  部署:deploy 发布,发版:release,publish 上线:launch,deploy 回滚:rollback 安装:install 卸载:uninstall 升级:upgrade
  配置:configure,config 迁移:migrate 备份:backup 恢复:restore,recover 构建:build 编译:compile 打包:package,bundle 依赖:dependency
  版本:version 容器:container 镜像:image 集群:cluster 服务器:server 微服务:microservice 网关:gateway 代理:proxy 域名:domain
  证书:certificate 网络:network 防火墙:firewall 监控:monitor 告警,报警:alert 日志:log 指标:metric 追踪,跟踪:trace,track
  故障,事故:incident,outage 运维:devops 流水线:pipeline 基础设施:infrastructure 环境:environment 代码:code 源码:source
  审查,评审,审阅:review 重构:refactor 调试:debug 排查,排错:troubleshoot 诊断:diagnose 修复:fix 报错,错误:error 异常:exception
  崩溃:crash 缺陷:bug 测试:test 单元:unit 集成:integration 端到端:e2e 覆盖率:coverage 回归:regression 基准:benchmark
  性能:performance 优化:optimize 内存:memory 泄漏,泄露:leak 缓存:cache 并发:concurrency 异步:async 线程:thread 延迟:latency
  队列:queue 提交:commit 分支:branch 合并:merge 冲突:conflict 仓库:repository,repo 变更:change 更新日志:changelog
  接口:api,interface 前端:frontend 后端:backend 全栈:fullstack 组件:component 框架:framework 架构:architecture 模块:module
  插件:plugin 扩展:extension 脚本:script 命令行:cli 命令:command 终端:terminal 函数:function 算法:algorithm 正则:regex
  注释:comment 规范:convention,standard 模板,模版:template 脚手架:scaffold 路由:routing 状态:state 表单:form 国际化:i18n
  本地化:localization 无障碍:accessibility 响应式:responsive 移动端:mobile 安卓:android 浏览器:browser 网页:web,page 网站:website
  页面:page 落地页:landing 界面:ui 交互:interaction 体验:experience,ux 原型:prototype 布局:layout 样式:style 主题:theme
  配色,颜色:color 字体:font 图标:icon 动画,动效:animation 设计:design 品牌:brand 海报:poster 封面:cover 插图,配图:illustration
  图片,图像:image 照片:photo 截图:screenshot 视频:video 音频:audio 语音:speech,voice 字幕:subtitle 播客:podcast
  转录,转写:transcribe,transcript 音乐:music 游戏:game 剪辑:edit 数据库:database 数据集:dataset 数据:data 查询:query 索引:index
  事务:transaction 存储:storage 字段:field 清洗:clean 去重:deduplicate 导入:import 导出:export 转换,转成:convert 解析:parse
  提取,抽取:extract 爬虫,抓取,爬取:scrape,crawl 下载:download 上传:upload 同步:sync 压缩:compress 解压:unzip 拆分:split 排序:sort
  筛选,过滤:filter 批量:batch,bulk 重命名:rename 删除:delete 清理:cleanup 归档:archive 整理:organize 文件夹:folder 目录:directory
  文件:file 磁盘:disk 格式:format 校验,验证:validate,verify 检查:check 扫描:scan 对比,比较:compare 分析:analyze,analysis
  统计:statistics 汇总,求和,合计:sum,total 预测:forecast,predict 可视化:visualization 图表:chart 流程图:flowchart,diagram
  架构图:diagram 思维导图:mindmap 仪表盘,看板:dashboard 表格:spreadsheet,table 报告,报表,汇报:report 周报:weekly,report
  日报:daily,report 月报:monthly,report 文档:document,documentation 手册:manual 指南:guide 教程:tutorial 课程:course
  幻灯片,演示文稿:slides,presentation 大纲:outline 章节:chapter 总结,摘要:summary,summarize 翻译:translate 写作,撰写:write
  润色:polish 改写:rewrite 校对:proofread 文章:article 博客:blog 文案:copywriting 标题:title,headline 内容:content 故事:story
  小说:novel 笔记:note 知识库:knowledge 论文:paper 文献:literature 引用:citation 学术:academic 研究,调研:research
  搜索,检索:search 新闻,资讯:news 学习:learn 教学:teach 考试:exam 新手,入门:beginner 安全:security 漏洞:vulnerability 审计:audit
  渗透:penetration 威胁:threat 加密:encrypt 密钥:secret,key 密码:password 登录:login 认证,鉴权:authentication,auth
  授权:authorization 权限:permission 隐私:privacy 合规:compliance 风险:risk 许可证:license 注入:injection 模型:model 大模型:llm
  智能体:agent 提示词:prompt 技能:skill 训练:train 微调:finetune,tuning 推理:inference 评估,评测:evaluate 向量:vector
  嵌入:embedding 分类:classify 检测:detect 识别:recognize 上下文:context 记忆:memory 生成:generate 自动化:automate
  工作流:workflow 流程:process 定时:schedule,cron 通知:notification 提醒:reminder 消息:message 邮件,邮箱:email 日历,日程:calendar
  会议:meeting 纪要:minutes,notes 待办:todo 任务:task 计划,规划:plan 路线图:roadmap 项目:project 需求:requirement 产品:product
  迭代:sprint 敏捷:agile 优先级:priority 复盘:retrospective,postmortem 头脑风暴:brainstorm 决策:decision 战略,策略:strategy
  目标:goal 团队:team 招聘:hiring,recruit 面试,访谈:interview 简历:resume 入职:onboarding 绩效:performance 反馈:feedback
  问卷:survey 用户:user 客户:customer 客服:support 工单:ticket 销售:sales 营销:marketing 市场:market 广告:ad,advertising
  推广:promotion 增长:growth 转化:conversion 留存:retention 流失:churn 漏斗:funnel 竞品,竞争对手:competitor 定位:positioning
  定价:pricing 价格:price 订阅:subscription 社交:social 社区,社群:community 关键词:keyword 电商:ecommerce 订单:order
  库存:inventory 物流:logistics 供应商:supplier,vendor 采购:procurement 支付:payment 发票:invoice 账单:billing 报销:expense
  预算:budget 成本:cost 收入,营收:revenue 利润:profit 财务,金融:finance,financial 会计:accounting 税务:tax 投资:invest 股票:stock
  估值:valuation 融资:fundraising 创业:startup 商业:business 合同:contract 法律,法务:legal 专利:patent 提案:proposal
  谈判:negotiate 医疗:medical,healthcare 健康:health 健身:fitness 旅行,旅游:travel 行程:itinerary 天气:weather 地图:map
  食谱,菜谱:recipe 区块链:blockchain 微信:wechat 飞书:feishu,lark 小红书:xiaohongshu 抖音:douyin 技术债:debt 坏味道:smell
  可维护:maintainable 可扩展:scalable 扩容,伸缩:scaling 高可用:availability 容灾,灾备:disaster,failover 限流:throttle,rate
  熔断:breaker 降级:degradation,fallback 兜底:fallback 重试:retry 超时:timeout 幂等:idempotent 负载:load 压测:load,stress
  吞吐:throughput 瓶颈:bottleneck 卡顿:slow,lag 灰度,金丝雀:canary 回退:rollback,revert 停机,宕机:downtime,outage 值班:oncall
  根因:cause 可观测:observability 链路:tracing 埋点:tracking,analytics 大盘:dashboard 巡检:inspection 编排:orchestration
  调度:scheduler 中间件:middleware 分布式:distributed 单体:monolith 无服务器:serverless 云原生:cloud 虚拟机:vm 节点:node
  实例:instance 存储桶:bucket 分区:partition 分片:shard 副本:replica 建模:modeling 表结构:schema 数仓:warehouse 数据湖:lake
  管道:pipeline 流处理,流式:streaming 批处理:batch 作业:job 后台:background,admin 增删改查:crud 分页:pagination
  回调:callback,webhook 钩子:hook 令牌:token 会话:session 端点:endpoint 请求:request 响应:response 参数:parameter
  超参数:hyperparameter 变量:variable 类型:type 泛型:generic 注解:annotation 协程:coroutine,goroutine 通道:channel 死锁:deadlock
  竞态:race 堆栈:stack 断点:breakpoint 断言:assertion 用例:case,test 打桩,模拟:mock,simulate 冒烟:smoke 验收:acceptance
  静态:static 格式化:format,lint 代码库:codebase 变基:rebase 拉取请求,合并请求:pr,pull 推送:push 暂存:staged 改动:change,diff
  补丁:patch 议题:issue 标签:tag,label 开源:oss,source 自述:readme 骨架:scaffold,skeleton 样板:boilerplate 重写:rewrite
  遗留:legacy 废弃,弃用:deprecate 兼容:compatibility 第三方:dependency,vendor 编码:coding,encoding 编程:programming 开发:develop
  最佳实践:practice 模式:pattern,mode 蓝图:blueprint 方案:plan,solution 选型:evaluate,selection 清单:checklist,manifest
  评分,打分:score 渲染:render 弹窗:popup,modal 按钮:button 导航:navigation 首页:homepage 深色,暗色:dark 线框图:wireframe
  可用性:usability 读屏:accessibility 手机:mobile 应用:app,application 桌面:desktop 小程序:miniprogram 离线:offline
  上架:publish,store 白板:whiteboard 时序图:sequence,diagram 动图:gif 表情:emoji 缩略图:thumbnail 水印:watermark 配音:voiceover
  录音:recording 文字稿,逐字稿:transcript 排版:format,layout 电子书:ebook 白皮书:whitepaper 课件:slides 语料:corpus
  标注:label,annotation 量化:quantization 蒸馏:distillation 召回:recall,retrieval 重排:rerank 多模态:multimodal
  视觉:vision,visual 幻觉:hallucination 护栏:guardrail 人工智能:ai 机器学习:ml 强化学习:reinforcement,rl 显卡,显存:gpu
  机器人:bot,robot 子代理:subagent 问答:question,answer 对话:conversation,chat 人设:persona 实验:experiment 样本:sample
  显著:significance 假设:hypothesis,assumption 同期群:cohort 归因:attribution 画像:persona,profile 细分:segment 激活:activation
  引导:onboarding 注册:signup,register 退订:cancel,unsubscribe 挽留:retention 续费,续约:renewal 退款:refund 结账:checkout
  付费:paid,payment 付费墙:paywall 套餐:plan,tier 试用:trial 折扣,优惠:discount 返利,裂变:referral 获客:acquisition 线索:lead
  潜在客户:prospect,lead 商机:opportunity,deal 成交:close,deal 报价:quote 提成,佣金:commission 业绩:quota,sales 话术:script,pitch
  异议:objection 开发信:outreach,cold 跟进:follow 投放:ads,campaign 活动:campaign,event 选题:topic 爆款:viral
  网红,博主:influencer 帖子:post 公关:pr,press 搜索引擎:seo,search 外链:backlink 流量:traffic 点击率:ctr 对手:competitor
  差异化:differentiation 回报率:roi 现金流:cash 财报:earnings,financial 对账:reconcile 尽调:diligence 并购:acquisition,merger
  股权:equity 董事会:board 投资人:investor 路演:pitch 高管:executive 干系人:stakeholder 站会:standup 排期:schedule
  里程碑:milestone 交付物:deliverable 需求池:backlog 拆解:breakdown 估算:estimate 痛点:pain 条款:clause,terms
  法规,监管:regulation 治理:governance 脱敏:mask,redact 恶意:malicious 凭据,凭证:credential 加固:harden 逆向:reverse
  取证:forensics 物联网:iot 固件:firmware 嵌入式:embedded 智能合约:solidity,contract 领英:linkedin 推特:twitter 亚马逊:amazon,aws
  谷歌:google 微软:microsoft 苹果:apple
`

/** Names for one thing, mostly a word and its abbreviation. */
const SYNONYMS = `
  kubernetes,k8s postgresql,postgres javascript,js typescript,ts python,py c++,cpp c#,csharp markdown,md yaml,yml
  powerpoint,pptx,ppt excel,xlsx,xls,spreadsheet database,db repository,repo configuration,config authentication,auth
  documentation,docs environment,env application,app accessibility,a11y internationalization,i18n specification,spec
  dependency,deps vulnerability,vuln performance,perf infrastructure,infra mongodb,mongo color,colour behavior,behaviour
  license,licence advertisement,ads
`

let synonyms: Map<number, number[]> | undefined

/** The terms that mean what the word `id` does, itself included. */
export function synonymsOf(id: number): number[] | undefined {
  synonyms ??= new Map(
    SYNONYMS.trim()
      .split(/\s+/)
      .map(termIds)
      .flatMap((group) => group.map((member) => [member, group])),
  )
  return synonyms.get(id)
}

let equivalents: Map<string, string[]> | undefined

function readGlossary(): Map<string, string[]> {
  const read = new Map<string, string[]>()
  for (const line of GLOSSARY.trim().split(/\s+/)) {
    const [chinese, english] = line.split(':').map((words) => words.split(',')) as [string[], string[]]
    for (const word of chinese) read.set(word, [...(read.get(word) ?? []), ...english])
    for (const stem of english.map(stemOf)) read.set(stem, [...(read.get(stem) ?? []), ...chinese])
  }
  return read
}

/** The glossary's English for a Chinese word, or its Chinese for an English stem. */
export function inGlossary(key: string): string[] {
  return (equivalents ??= readGlossary()).get(key) ?? []
}
