import { CHINESE_FILLER, STOP_CHARACTERS, STOP_WORDS } from './stop-words.ts'
import { normalise } from './terms.ts'

/** A pattern for any of these English words or Chinese phrases. `_` stands for a space. */
function anyOf(english: string, chinese: string): string {
  const longestFirst = (list: string): string =>
    list
      .trim()
      .split(/\s+/)
      .sort((a, b) => b.length - a.length)
      .join('|')
      .replaceAll('_', ' +')
  return String.raw`(?<![\p{sc=Latin}\d_-])(?:${longestFirst(english)})(?![\p{sc=Latin}\d_-])|${longestFirst(chinese)}`
}

/** Ways to have the agent go on with what it was doing. */
const GO_ON = anyOf(
  `continue proceed go_on go_ahead go_for_it carry_on keep_going keep_at_it do_it do_that do_so again retry redo one_more_time
  next_step next next_one the_rest finish_it keep_working yes yeah yep yup ok okay sure alright all_right agreed sounds_good looks_good lgtm`,
  '继续 繼續 接着 往下 下一步 下一个 然后 再试 再来 重试 重来 开始吧 好的 好吧 可以 是的 没问题 就这样 就这么办 同意 确认 嗯 行吧',
)

/** Greetings, thanks, reactions and other words of conversation that name no task. */
const PLEASANTRIES = anyOf(
  `hello hi hey hiya howdy yo morning afternoon evening night goodnight bye goodbye see_you later tomorrow today tonight cheers thx
  ty welcome sorry oops apologies good great nice cool fine awesome amazing perfect excellent wonderful brilliant lovely well
  well_done good_job good_work nice_work great_job great_work it_works that_works lol haha hahaha hmm um oh ah wow nope nah wrong
  right stop wait hold_on hang_on never_mind nevermind forget_it think understand mean means makes_sense say said going doing happy
  glad tired bored love lot lots actually anyway friend buddy day your_name what_time favorite favourite joke funny weekend
  lunch dinner hungry bonjour bonsoir salut ça_va hola buenos_días cómo_estás qué_tal ciao grazie come_stai hallo guten_morgen guten_tag
  wie_geht danke merci gracias olá obrigado obrigada tudo_bem bom_dia no_problem no_worries my_bad noted exactly interesting fair_enough got_it brb`,
  `你好 您好 哈喽 嗨 早上好 上午好 中午好 下午好 晚上好 早安 晚安 再见 拜拜 谢谢 謝謝 多谢 感谢 辛苦 不客气 对不起 抱歉 不好意思 收到 明白
  知道 懂了 不懂 不对 不是 错了 算了 等一下 等等 稍等 不错 太棒 真棒 厉害 很好 真好 有道理 觉得 意思 在吗 今天 明天 昨天 最近 现在 快乐 开心
  好累 无聊 笑话 周末 吃饭 是谁 名字 喜欢 好久不见 原来如此 没事 麻烦 加油 随便 不用 哈哈 呵呵 嘿嘿 哦 噢 呀 啦 嘛 哇`,
)

/** Words with which a request points back at the one before. */
const POINTS_BACK = anyOf(
  'same likewise too as_well also instead the_other another first_option second_option third_option first_one second_one last_one',
  '同样 一样 也 另一个 换成 改成 照着 还是 第一个 第二个 第三个',
)
const CHAT = new RegExp(`${GO_ON}|${PLEASANTRIES}`, 'gu')
const FOLLOWS_UP = new RegExp(`${GO_ON}|${POINTS_BACK}`, 'u')
const WORD = /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}\p{M}])+/gu
/** A longer prompt says enough by itself. */
const MAX_CHAT_CHARS = 120
const MAX_FOLLOW_UP_WORDS = 3

/** Replaces the words of conversation in a text in lower case with commas, so that all else keeps its position. */
export function blankChat(text: string): string {
  return text.replace(CHAT, (words) => ','.repeat(words.length))
}

/** About how many words of a prompt could name a task. */
function countTaskWords(prompt: string): number {
  if (prompt.length > MAX_CHAT_CHARS) return Infinity
  const words = normalise(blankChat(prompt.normalize('NFKC').toLowerCase())).match(WORD) ?? []
  return words
    .filter((word) => !STOP_WORDS.has(word) && !STOP_CHARACTERS.has(word) && /\p{L}/u.test(word))
    .reduce((count, word) => count + (/\p{sc=Han}/u.test(word) ? 0.5 : 1), 0)
}

/** Whether a prompt has no word that could name a task. */
export function isSmallTalk(prompt: string): boolean {
  // One Chinese character is half a word, unless it is all that was typed.
  return countTaskWords(prompt) < (prompt.trim().length > 1 ? 1 : 0.5)
}

/** Whether a prompt needs the request before it to be understood, as "go on" and "the same for staging" do. */
export function isFollowUp(prompt: string): boolean {
  return countTaskWords(prompt) <= MAX_FOLLOW_UP_WORDS && FOLLOWS_UP.test(prompt.normalize('NFKC').toLowerCase())
}

/** Whether a query is a few keywords, as typed into a search box, and not a sentence. */
export function isKeywords(query: string): boolean {
  if (query.length > MAX_CHAT_CHARS || /[?!？！，。]/.test(query) || query.search(CHINESE_FILLER) >= 0) return false
  return !query
    .toLowerCase()
    .split(/[\s'’]+/)
    .some((word) => STOP_WORDS.has(word))
}
