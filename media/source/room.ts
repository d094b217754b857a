import { block, compose, drawing, type Layer, type Picture } from './pixels.ts'
import { sheet } from './props.ts'

export const WORDMARK = drawing(`
  .CCCC.CC..CC.CC.CC....CC.......CCCC..CCCCC..CCCC.CC..CC
  CC....CC.CC..CC.CC....CC.......CC.CC.CC....CC....CC.CC.
  CC....CCCC...CC.CC....CC.......CC.CC.CC....CC....CCCC..
  .CCC..CCC....CC.CC....CC.......CC.CC.CCCC...CCC..CCC...
  ...CC.CCCC...CC.CC....CC.......CC.CC.CC.......CC.CCCC..
  ...cc.cc.cc..cc.cc....cc.......cc.cc.cc.......cc.cc.cc.
  cccc..cc..cc.cc.ccccc.ccccc....cccc..ccccc.cccc..cc..cc
`)

const CLOUD = drawing(`
  ....wwww.....
  ..wwwwwwww...
  .wwwwwwwwwww.
  pppwwwwwwwppp
`)

const SUN = drawing(`
  ..GGG..
  .GpGGG.
  GpGGGGG
  GGGGGGG
  GGGGGGG
  .GGGGG.
  ..GGG..
`)

const MOON = drawing(`
  ..GGG..
  .GpG...
  GpG....
  GpG....
  GGGG..G
  .GGGGG.
  ..GGG..
`)

const STARS = drawing(`
  ..........p.................
  .p..........................
  ............................
  .......p....................
  ......pwp...................
  .......p....................
  ..................p.........
  ............................
  ..p........................p
  ............................
  ............................
  ............................
  ............................
  ......................p.....
  .....p......................
`)

const HILLS = drawing(`
  ....TTTTTT....................
  ..TTTTTTTTTT..........TTTTT...
  TTTTTTTTTTTTTT.....TTTTTTTTTTT
  TTTTTTTTTTiiiiiiiTTTTTTTTTTTTT
  TTTTTTiiiiiiiiiiiiiiiTTTTTTTTT
  TTiiiiiiiiiiiiiiiiiiiiiiiiTTTT
`)

const CAT = drawing(`
  .#...#...........
  #G#.#G#..####....
  #GG#GG###GgGG##..
  #GGGGGG#GGgGGgG#.
  G##GG##GGGGGGgGG#
  #GpLpGG#GGGGGGGG#
  #ppppp#ppGgggggG#
  .###############.
`)

function view(sky: string, scenery: Layer[]): Picture {
  return compose(42, 38, [
    [sheet('h', 36, 35), 3, 0],
    [block(sky, 30, 29), 6, 3],
    ...scenery,
    [block('h', 2, 29), 20, 3],
    [block('h', 30, 1), 6, 15],
    [block('j', 34, 1), 4, 1],
    [sheet('j', 42, 4), 0, 33],
    [CAT, 22, 26],
  ])
}

export const DAY_WINDOW = view('I', [
  [SUN, 26, 5],
  [CLOUD, 7, 8],
  [CLOUD, 17, 18],
  [HILLS, 6, 26],
])
export const NIGHT_WINDOW = view('n', [
  [STARS, 7, 5],
  [MOON, 27, 5],
  [HILLS.map((row) => row.replace(/[^.]/g, 'K')), 6, 26],
])
