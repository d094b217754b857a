import { termIds } from './terms.ts'

/** Everyday words of software and office work in both languages, model-written. A comma separates equivalents. */
const GLOSSARY = `
  部署:deploy 发布,发版:release,publish 上线:launch,deploy 回滚:rollback 安装:install 卸载:uninstall 升级:upgrade
  配置:configure,config 迁移:migrate 备份:backup 恢复:restore,recover 构建:build 编译:compile 打包:package,bundle
  依赖:dependency 版本:version 容器:container 镜像:image 集群:cluster 服务器:server 微服务:microservice 网关:gateway 代理:proxy
  域名:domain 证书:certificate 网络:network 防火墙:firewall 监控:monitor 告警,报警:alert 日志:log 指标:metric
  追踪,跟踪:trace,track 故障,事故:incident,outage 运维:devops 流水线:pipeline 基础设施:infrastructure 环境:environment 代码:code
  源码:source 审查,评审,审阅:review 重构:refactor 调试:debug 排查,排错:troubleshoot 诊断:diagnose 修复:fix 报错,错误:error
  异常:exception 崩溃:crash 缺陷:bug 测试:test 单元:unit 集成:integration 端到端:e2e 覆盖率:coverage 回归:regression
  基准:benchmark 性能:performance 优化:optimize 内存:memory 泄漏,泄露:leak 缓存:cache 并发:concurrency 异步:async 线程:thread
  延迟:latency 队列:queue 提交:commit 分支:branch 合并:merge 冲突:conflict 仓库:repository,repo 变更:change 更新日志:changelog
  接口:api,interface 前端:frontend 后端:backend 全栈:fullstack 组件:component 框架:framework 架构:architecture 模块:module
  插件:plugin 扩展:extension 脚本:script 命令行:cli 命令:command 终端:terminal 函数:function 算法:algorithm 正则:regex
  注释:comment 规范:convention,standard 模板,模版:template 脚手架:scaffold 路由:routing 状态:state 表单:form 国际化:i18n
  本地化:localization 无障碍:accessibility 响应式:responsive 移动端:mobile 安卓:android 浏览器:browser 网页:web,page
  网站:website 页面:page 落地页:landing 界面:ui 交互:interaction 体验:experience,ux 原型:prototype 布局:layout 样式:style
  主题:theme 配色,颜色:color 字体:font 图标:icon 动画,动效:animation 设计:design 品牌:brand 海报:poster 封面:cover
  插图,配图:illustration 图片,图像:image 照片:photo 截图:screenshot 视频:video 音频:audio 语音:speech,voice 字幕:subtitle
  播客:podcast 转录,转写:transcribe,transcript 音乐:music 游戏:game 剪辑:edit 数据库:database 数据集:dataset 数据:data
  查询:query 索引:index 事务:transaction 存储:storage 字段:field 清洗:clean 去重:deduplicate 导入:import 导出:export
  转换,转成:convert 解析:parse 提取,抽取:extract 爬虫,抓取,爬取:scrape,crawl 下载:download 上传:upload 同步:sync 压缩:compress
  解压:unzip 拆分:split 排序:sort 筛选,过滤:filter 批量:batch,bulk 重命名:rename 删除:delete 清理:cleanup 归档:archive
  整理:organize 文件夹:folder 目录:directory 文件:file 磁盘:disk 格式:format 校验,验证:validate,verify 检查:check 扫描:scan
  对比,比较:compare 分析:analyze,analysis 统计:statistics 汇总,求和,合计:sum,total 预测:forecast,predict 可视化:visualization
  图表:chart 流程图:flowchart,diagram 架构图:diagram 思维导图:mindmap 仪表盘,看板:dashboard 表格:spreadsheet,table
  报告,报表,汇报:report 周报:weekly,report 日报:daily,report 月报:monthly,report 文档:document,documentation 手册:manual
  指南:guide 教程:tutorial 课程:course 幻灯片,演示文稿:slides,presentation 大纲:outline 章节:chapter 总结,摘要:summary,summarize
  翻译:translate 写作,撰写:write 润色:polish 改写:rewrite 校对:proofread 文章:article 博客:blog 文案:copywriting
  标题:title,headline 内容:content 故事:story 小说:novel 笔记:note 知识库:knowledge 论文:paper 文献:literature 引用:citation
  学术:academic 研究,调研:research 搜索,检索:search 新闻,资讯:news 学习:learn 教学:teach 考试:exam 新手,入门:beginner
  安全:security 漏洞:vulnerability 审计:audit 渗透:penetration 威胁:threat 加密:encrypt 密钥:secret,key 密码:password 登录:login
  认证,鉴权:authentication,auth 授权:authorization 权限:permission 隐私:privacy 合规:compliance 风险:risk 许可证:license
  注入:injection 模型:model 大模型:llm 智能体:agent 提示词:prompt 技能:skill 训练:train 微调:finetune,tuning 推理:inference
  评估,评测:evaluate 向量:vector 嵌入:embedding 分类:classify 检测:detect 识别:recognize 上下文:context 记忆:memory
  生成:generate 自动化:automate 工作流:workflow 流程:process 定时:schedule,cron 通知:notification 提醒:reminder 消息:message
  邮件,邮箱:email 日历,日程:calendar 会议:meeting 纪要:minutes,notes 待办:todo 任务:task 计划,规划:plan 路线图:roadmap
  项目:project 需求:requirement 产品:product 迭代:sprint 敏捷:agile 优先级:priority 复盘:retrospective,postmortem
  头脑风暴:brainstorm 决策:decision 战略,策略:strategy 目标:goal 团队:team 招聘:hiring,recruit 面试,访谈:interview 简历:resume
  入职:onboarding 绩效:performance 反馈:feedback 问卷:survey 用户:user 客户:customer 客服:support 工单:ticket 销售:sales
  营销:marketing 市场:market 广告:ad,advertising 推广:promotion 增长:growth 转化:conversion 留存:retention 流失:churn
  漏斗:funnel 竞品,竞争对手:competitor 定位:positioning 定价:pricing 价格:price 订阅:subscription 社交:social
  社区,社群:community 关键词:keyword 电商:ecommerce 订单:order 库存:inventory 物流:logistics 供应商:supplier,vendor
  采购:procurement 支付:payment 发票:invoice 账单:billing 报销:expense 预算:budget 成本:cost 收入,营收:revenue 利润:profit
  财务,金融:finance,financial 会计:accounting 税务:tax 投资:invest 股票:stock 估值:valuation 融资:fundraising 创业:startup
  商业:business 合同:contract 法律,法务:legal 专利:patent 提案:proposal 谈判:negotiate 医疗:medical,healthcare 健康:health
  健身:fitness 旅行,旅游:travel 行程:itinerary 天气:weather 地图:map 食谱,菜谱:recipe 区块链:blockchain 微信:wechat
  飞书:feishu,lark 小红书:xiaohongshu 抖音:douyin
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

interface Translation {
  /** The whole Chinese word, because its first term covers only two characters. Empty for an English word. */
  spelled: string
  equivalents: string
  ids?: number[]
}

/** By a word's first term, the longest word first. */
let entries: Map<number, Translation[]> | undefined

function readGlossary(): Map<number, Translation[]> {
  const read = new Map<number, Translation[]>()
  const add = (word: string, spelled: string, equivalents: string): void => {
    const first = termIds(word)[0]!
    const namesakes = read.get(first) ?? []
    const same = namesakes.find((entry) => entry.spelled === spelled)
    if (same) same.equivalents += `,${equivalents}`
    else
      namesakes.splice(namesakes.findLastIndex((entry) => entry.spelled.length > spelled.length) + 1, 0, { spelled, equivalents })
    read.set(first, namesakes)
  }
  for (const line of GLOSSARY.trim().split(/\s+/)) {
    const [chinese, english] = line.split(':') as [string, string]
    for (const word of chinese.split(',')) add(word, word, english)
    for (const word of english.split(',')) add(word, '', chinese)
  }
  return read
}

/** Translates the word at `start`, whose first term is `id`. `length` is the word's length if it is Chinese, or else 0. */
export function translate(text: string, id: number, start: number): { ids: number[]; length: number } | undefined {
  entries ??= readGlossary()
  const entry = entries.get(id)?.find(({ spelled }) => text.startsWith(spelled, start))
  return entry && { ids: (entry.ids ??= termIds(entry.equivalents)), length: entry.spelled.length }
}
