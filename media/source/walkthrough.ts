import { MIRA_IDLE, MIRA_PLEASED, MIRA_READING } from './mira.ts'
import { block, compose, drawing, type Layer, type Picture } from './pixels.ts'
import { BOOKCASE, CHECK, sheet, ticket, writing } from './props.ts'

const WIDTH = 176
const HEIGHT = 108

const ARROW = drawing(`
  .......c...
  .......cc..
  cc.cc.cccc.
  cc.cc.ccccc
  .......ccc.
  .......c...
`)

const CROSS = drawing(`
  CC...CC
  CCC.CCC
  .CCCCC.
  ..CCC..
  .CCCCC.
  CCC.CCC
  CC...CC
`)

const PROMPT = drawing(`
  II........
  .II.......
  ..II......
  .II.......
  II...ppppp
`)

const PLUG = drawing(`
  ......#####....####......
  .....#LLLL#...#IIII#.....
  ....#LCCCC#GG.#TTTTT#....
  ####cCCCCC#...#TTTTTi####
  ####cCCCCC#...#TTTTTi####
  ....#CCCCC#GG.#TTTTT#....
  .....#cccc#...#iiii#.....
  ......#####....####......
`)

const BULB = drawing(`
  ..####..
  .#wGGG#.
  #wGGGGG#
  #GGGGGG#
  #GGGGGg#
  .#GGGg#.
  ..#qq#..
  ..#QQ#..
  ...##...
`)

const GREEN_CHECK = CHECK.map((row) => row.replaceAll('C', 'T'))
const SQUIGGLE = ['cc..'.repeat(7), '..cc'.repeat(7)]

/** Each scene brings its own wall and floor, so it reads the same in every theme. */
function scene(mira: Picture, layers: Layer[]): Picture {
  return compose(WIDTH, HEIGHT, [
    [sheet('P', WIDTH, HEIGHT), 0, 0],
    [block('q', WIDTH - 2, 11), 1, 96],
    [mira, 124, 10],
    ...layers,
  ])
}

function pane(letter: string, x: number, y: number, width: number, height: number): Layer[] {
  return [[sheet(letter, width, height), x, y], [block('N', width - 2, 6), x + 1, y + 1], writing('L', x + 4, y + 3, [2, 2, 2])]
}

export const SCENES: Record<string, Picture> = {
  connect: scene(MIRA_IDLE, [
    ...pane('p', 8, 14, 48, 42),
    [ticket('C'), 13, 24],
    [ticket('T'), 13, 39],
    ...pane('K', 79, 14, 44, 42),
    [PROMPT, 84, 25],
    writing('M', 84, 35, [8, 14, 6]),
    writing('M', 84, 41, [16, 9]),
    writing('G', 84, 47, [6, 12]),
    [PLUG, 55, 32],
    [BOOKCASE, 90, 63],
  ]),
  learn: scene(MIRA_READING, [
    ...[10, 37, 64].flatMap((y): Layer[] => [
      ...pane('K', 8, y, 52, 24),
      writing('p', 13, y + 10, [12, 8, 14]),
      writing(y === 37 ? 'G' : 'M', 13, y + 16, [7, 18]),
    ]),
    [ARROW, 65, 46],
    [ticket('C'), 81, 30],
    [ticket('T'), 81, 53],
  ]),
  review: scene(MIRA_READING, [
    ...pane('p', 8, 12, 114, 76),
    [block('q', 1, 68), 64, 19],
    writing('K', 14, 27, [10, 18]),
    writing('Q', 14, 35, [8, 14, 16]),
    writing('Q', 14, 67, [20, 6, 12]),
    [block('b', 55, 8), 9, 40],
    writing('c', 14, 43, [14, 9, 12]),
    writing('K', 70, 27, [10, 18]),
    writing('Q', 70, 35, [8, 14, 16]),
    writing('Q', 70, 67, [20, 6, 12]),
    [block('I', 56, 23), 65, 40],
    writing('i', 70, 43, [14, 9, 19]),
    writing('i', 70, 51, [6, 20]),
    writing('i', 70, 58, [18, 8, 10]),
    [sheet('w', 24, 16), 68, 77],
    [GREEN_CHECK, 75, 81],
    [sheet('w', 21, 16), 95, 77],
    [CROSS, 102, 81],
  ]),
  inject: scene(MIRA_PLEASED, [
    [ticket('C'), 8, 24],
    [GREEN_CHECK, 35, 19],
    [ticket('T'), 8, 45],
    [ticket('G'), 8, 66],
    [ARROW, 51, 28],
    ...pane('K', 66, 14, 56, 72),
    [ticket('C'), 75, 25],
    [PROMPT, 71, 46],
    writing('p', 85, 49, [10, 6, 12]),
    writing('M', 71, 60, [12, 20, 8]),
    writing('M', 71, 67, [18, 7, 12]),
    writing('M', 71, 74, [9, 15]),
  ]),
  repair: scene(MIRA_IDLE, [
    ...pane('p', 8, 12, 108, 50),
    writing('Q', 22, 23, [2, 2, 2]),
    writing('i', 22, 30, [12]),
    writing('K', 38, 30, [22]),
    writing('i', 22, 37, [24]),
    writing('K', 50, 37, [9, 17, 8, 18]),
    [SQUIGGLE, 50, 41],
    [BULB, 11, 34],
    writing('Q', 22, 46, [2, 2, 2]),
    writing('Q', 22, 54, [14, 8, 22, 12]),
    [ticket('Q'), 10, 74],
    [CROSS, 38, 70],
    [ARROW, 56, 78],
    [ticket('T'), 74, 74],
    [GREEN_CHECK, 102, 69],
  ]),
}
