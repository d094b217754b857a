/** English words that say nothing of a task. Contractions arrive split, hence `don` and `ll`. */
export const STOP_WORDS = new Set(
  `
  a about above after again all almost already also am an and any anyone anything are aren as at be because been before being both
  but by can cannot could couldn d did didn do does doesn doing don each either else even ever every for from get gets getting give
  got had has hasn have haven having he help her here him his how i if im in into is isn it its just know let like ll m may maybe me
  might more most much must my need needs no nor not now of on once one only or other our ours out over own please pretty quite
  rather re really s same she should shouldn so some someone something still such sure t tell than thank thanks that the their them
  then there these they thing things this those though through to too try trying up us use used uses using ve very via walk want
  wants was wasn way we were what whatever when where whether which while who whom whose why will with won would wouldn yet you your
`
    .trim()
    .split(/\s+/),
)

/** Chinese pronouns, particles and ways to ask. */
export const CHINESE_FILLER = /[我你他]们|帮我|帮忙|请问|谢谢|一下|[一这那]个|怎么样?|为?什么|如何|可以|[我你的了吗呢吧啊]/g

/** Characters that say nothing alone, though they may be part of a word. */
export const STOP_CHARACTERS = new Set(
  '个些把被给让请帮要想能会在是有和与或就都也还很太又再这那哪它他她不没为对从到来去做弄搞下上里中得地着过',
)
