import { block, compose, drawing, type Layer, type Picture } from './pixels.ts'

export const CHECK = drawing(`
  ........CC
  .......CCC
  ......CCC.
  CC...CCC..
  CCC.CCC...
  .CCCCC....
  ..CCC.....
  ...C......
`)

export const BOOKCASE = drawing(`
  ..........II......I...........
  .........ITTI...IIT...........
  ..........ITTi.ITTi...........
  ......III..ITi.TTi............
  .....ITTTi..Ti.Ti.III.........
  ......iiTTi.i.i..ITTTi........
  .........ii.ii.iiTii..........
  ..........#######.............
  ..........#LCCCc#.......####..
  ..........#######......#wwpp##
  ...........#CCc#.......#wppq#.
  ...........#CCc#........#pq#..
  ##############################
  #jjjjjjjjjjjjjjjjjjjjjjjjjjjj#
  #hhhhhhhhhhhhhhhhhhhhhhhhhhhh#
  .#hDDDDDDDDDDDDDDDDDDDDDDDDh#.
  .#hDDDDTTiDDDDDDDDDDDDDDDDDh#.
  .#hLCcDITiDDDDDDMNNDDDDDDDDh#.
  .#hLCcDGGgppqDDDMNNDDCCDDDDh#.
  .#hppqDITippqGGgGGgDDLCcDDDh#.
  .#hLCcDITiCCcGGgMNNDDDLCcDDh#.
  .#hLCcDITippqppqMNNDDDppqDDh#.
  .#hppqDGGgppqGGgGGgDDDDLCcDh#.
  .#hLCcDITippqGGgMNNDDDDLCcDh#.
  .#jjjjjjjjjjjjjjjjjjjjjjjjjj#.
  .#hhhhhhhhhhhhhhhhhhhhhhhhhh#.
  .#hDDDDDDDDDDDDDDDDDDDDDDDDh#.
  .#hDDDDDDDDDDDDDDDDDGGgDDDDh#.
  .#hDDDDDDDDDDDDDMNNDGGgITiDh#.
  .#hDDDCCCpCCCDDDMNNDppqITiDh#.
  .#hDDDcccqcccDDDppqDGGgCCcDh#.
  .#hDTTGTTTTGTTDDMNNDGGgITiDh#.
  .#hDiigiiiigiiDDMNNDppqITiDh#.
  .#hDDpppppppppPDMNNDGGgITiDh#.
  .#jjjjjjjjjjjjjjjjjjjjjjjjjj#.
  .#hhhhhhhhhhhhhhhhhhhhhhhhhh#.
  .#hH######################Hh#.
  .####....................####.
`)

/** A sheet of `letter` with an outline and cut corners. */
export function sheet(letter: string, width: number, height: number): Picture {
  return compose(width, height, [
    [block('#', width - 2, height), 1, 0],
    [block('#', width, height - 2), 0, 1],
    [block(letter, width - 2, height - 2), 1, 1],
  ])
}

/** Strokes that stand for text, so that a picture suits every language. */
export function writing(letter: string, x: number, y: number, wordLengths: number[]): Layer {
  const line = wordLengths.map((length) => letter.repeat(length)).join('..')
  return [[line, line], x, y]
}

export function ticket(stub: string): Picture {
  const shape = drawing(`
    .#######..###########################.
    #SSSSSSS##ppppppppppppppppppppppppppp#
    #SSSSSSSSpppppppppppppppppppppppppppp#
    #SSSSSSSSQppKKKKKKKKpKKKKKKpppppppppp#
    #SSS##SSSpppKKKKKKKKpKKKKKKpppppppppp#
    #SS#..#SSQppppppppppppppppppppppppppp#
    #SS#..#SSpppppppppppppppppppppppppppp#
    #SSS##SSSQppQQQQQpQQQpQQQQQQpQQQQpppp#
    #SSSSSSSSpppppppppppppppppppppppppppp#
    #SSSSSSSSQppQQQpQQQQQQQpQQQpppppppppp#
    #SSSSSSSSpppppppppppppppppppppppppppp#
    #SSSSSSS##PPPPPPPPPPPPPPPPPPPPPPPPPPP#
    .#######..###########################.
  `)
  return shape.map((row) => row.replaceAll('S', stub))
}
