import { termIds, type TermKind } from './terms.ts'

/**
 * A signature is a skill's most telling terms, sorted, each as its id with the weight in the low byte. It does not
 * depend on the library, so two skills are as alike in a library of two as in one of ten thousand.
 */
export const SIGNATURE_TERMS = 64

/** Words that skills on any subject use. */
const COMMONPLACE = `
  skill md user read refer reference name file output check type create require run example first path change specific add
  execute exist data pattern new generate include request agent step set result base work applicable without key start ask
  context time current structure trigger value source vs bash depend rule write full provide workflow state valid see list tool
  input detail complete format script explicit best implement action case follow verify return per common default option keep
  target direct match update single next task identify manage handle apply support note available project process make content
  call never practice level custom recommend com https across system show high quick find core always confirm select relate
  clear scope contain point mode prefer load command multiple true false description purpose needed usage claude instead cover
  guide guidance expert comprehensive e g mention says something 使用 需要 不要 用户 场景 问题 触发 模式 用于 方法论 流程 核心
  执行 通过 工作流 所有 可能 以下 文件 标准 判断 没有 关键 结构 如果 工具 是否 完成 直接 内容 不是 验证 信息 明确 框架 不适用
  条件 相关 目标 当用户 要求 每个 步骤 应用 生成 边界 作者 自动 必须 输出 输入 信号 自己 存在 建议 结果 操作 项目 检查 具体 原文
  说明 当前 区分 识别 激活 路径 格式 规则 完整 时使用 这些 确认 就是 类型 处理 情况 支持 方式 参考 技能 进行 然后 根据
`
const COMMONPLACE_SHARE = 0.2
/** A Chinese word gives bigrams with its neighbours too, which a rewording changes. */
const KIND_SHARE: Record<TermKind, number> = { word: 1, bigram: 0.8, character: 0.45, phrase: 0 }
let commonplace: Set<number> | undefined

interface Mentions {
  id: number
  kind: TermKind
  name: number
  description: number
  body: number
}

export function signatureOf(terms: readonly Mentions[]): Int32Array {
  const common = (commonplace ??= new Set(termIds(COMMONPLACE)))
  const ranked = new Float64Array(terms.length)
  terms.forEach(({ id, kind, name, description, body }, at) => {
    const inSummary = (name > 0 ? 0.5 : 0) + (description >= 1 ? 0.7 : 0)
    const weight = KIND_SHARE[kind] * (common.has(id) ? COMMONPLACE_SHARE : 1) * (inSummary + Math.log1p(body))
    ranked[at] = Math.min(255, Math.round(weight * 30)) * 2 ** 24 + (id >>> 8)
  })
  const signature = new Int32Array(SIGNATURE_TERMS)
  ranked
    .sort()
    .subarray(-SIGNATURE_TERMS)
    .forEach((entry, at) => {
      signature[at] = ((entry % 2 ** 24) << 8) | Math.floor(entry / 2 ** 24)
    })
  return signature.sort()
}

/** The cosine of two signatures: 0 for nothing in common, 1 for the same text. */
export function similarityOf(a: Int32Array, b: Int32Array): number {
  let product = 0
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const order = (a[i]! >> 8) - (b[j]! >> 8)
    if (order === 0) product += (a[i]! & 0xff) * (b[j]! & 0xff)
    if (order <= 0) i++
    if (order >= 0) j++
  }
  return product === 0 ? 0 : product / Math.sqrt(squaredLength(a) * squaredLength(b))
}

function squaredLength(signature: Int32Array): number {
  let sum = 0
  for (const entry of signature) sum += (entry & 0xff) ** 2
  return sum
}
