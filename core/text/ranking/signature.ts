import { BODY, DESCRIPTION, NAME, type Tally } from './tally.ts'
import { BIGRAM, CHARACTER, PHRASE, termIds, type TermKind, WORD } from './terms.ts'

/**
 * A signature is a skill's heaviest terms, sorted. Each is a term id with the weight in the low byte. A signature does not depend
 * on the library, so the similarity of two skills is the same in any library.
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
const KIND_SHARE: Record<TermKind, number> = { [WORD]: 1, [BIGRAM]: 0.8, [CHARACTER]: 0.45, [PHRASE]: 0 }
let commonplace: Set<number> | undefined

const MAX_WEIGHT = 0xff

/** Puts `entry` into the sorted array, and drops the lightest. */
function keep(heaviest: Uint32Array, entry: number): void {
  let at = 0
  for (; at + 1 < SIGNATURE_TERMS && heaviest[at + 1]! < entry; at++) heaviest[at] = heaviest[at + 1]!
  heaviest[at] = entry
}

export function signatureOf(tally: Tally): Int32Array {
  commonplace ??= new Set(termIds(COMMONPLACE))
  // The heaviest terms so far, lightest first. Each has its weight in the high byte, then the top 24 bits of its id.
  const heaviest = new Uint32Array(SIGNATURE_TERMS)
  for (let row = 0; row < tally.size; row++) {
    const inSummary = (tally.mentions(row, NAME) > 0 ? 0.5 : 0) + (tally.mentions(row, DESCRIPTION) >= 1 ? 0.7 : 0)
    const scale = 30 * KIND_SHARE[tally.kinds[row]!]
    const inBody = tally.mentions(row, BODY)
    // Most terms are ruled out without the logarithm, which is never more than its argument.
    if (scale === 0 || scale * (inSummary + inBody) + 1 < heaviest[0]! >>> 24) continue
    const id = tally.ids[row]!
    const weight = scale * (commonplace.has(id) ? COMMONPLACE_SHARE : 1) * (inSummary + Math.log1p(inBody))
    const entry = ((Math.min(MAX_WEIGHT, Math.round(weight)) << 24) | (id >>> 8)) >>> 0
    if (entry > heaviest[0]!) keep(heaviest, entry)
  }
  const signature = new Int32Array(SIGNATURE_TERMS)
  for (let at = 0; at < SIGNATURE_TERMS; at++) signature[at] = (heaviest[at]! << 8) | (heaviest[at]! >>> 24)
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
