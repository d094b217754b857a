import { drawing, mirrored } from './pixels.ts'

// The parts of Mira that never change. A mirrored drawing gives its left half only.

export const HAIR = mirrored(`
  ....................####
  ..................##HHHH
  .................#HHhjjh
  ................#HHhhHHH
  ................#HHhHHHH
  ................#DHHHHHH
  .................#DDHHHH
  ...............####CCCCC
  .............##HHHH#####
  ...........##HHHHHHHHHHH
  ..........#HHHHHHHHHHHHH
  .........#HHHHhhhhhhHHhh
  ........#HHHhhjjjhjjhhjj
  ........#HHhjjhhHhhHHhhh
  .......#HHHhhHHHHHHHHHHH
  .......#HHHHHHHHHHHHHHHH
  .......#HHHHHHHHHHHHHHHH
  ......#HHHHHHHHHHHHHHHHH
  ......#HHHHHHHHHHHHHHHHH
  ......#HHHHHHHHHHHHHHHHH
  ......#HHHHHHHHHHHHHHHHH
  ......#HHHHDHHHHHHHHHHHH
  ......#HhHHDHHHHHHHHHHHH
  ......#HhHHDHHHHHHHHHHHH
  ......#HhHHDHHHHHHHHHHHH
  ......#HhHHDHHHHHHHHHHHH
  ......#HhHHDHHHHHHHHHHHH
  ......#HHHHDHHHHHHHHHHHH
  ......#HHHHDHHHHHHHHHHHH
  ......#DHHHHDHHHHHHHHHHH
  ......#DHHHHDHHHHHHHHHHH
  .......#DHHHHDDDDDDDDDDD
  .......#DHHHHDDDDDDDDDDD
  ........#DHHHHDDDDDDDDDD
  .........#DDHHHDDDDDDDDD
  ..........##DDDDDDDDD#tt
  ............##########tt
`)

export const FACE = drawing(`
  ...............D........
  ....D.....D...DtD.......
  ...D.....D...DtstD......
  ..DtD...DtD.DtssstDD....
  .DtstDDDtstDtsssssttDD..
  DtssstttssstssssssssttD.
  tssssssssssssssssssssstD
  tsssssssssssssssssssssst
  tsssssssssssssssssssssst
  ssssssssssssssssssssssss
  ssssssssssssssssssssssss
  ssssssssssssssssssssssss
  tsssssssssssssssssssssst
  .sbbbssssssssssssssbbbs.
  .tbbbssssscsscsssssbbbt.
  ..tssssssssccsssssssst..
  ...ttsssssssssssssstt...
  .....tttsssssssstttD....
  ........tttttttt........
`)

export const GLASSES = mirrored(`
  gg........gg
  .g........g.
  .g........g.
  ..g......g..
  ...gggggg...
`)

export const PENCIL = drawing(`
  .......##.
  .....##LC#
  ...##GpC#.
  .##GGg##..
  #GGg##....
`)

export const TICKET_CLIP = drawing(`
  CCpppp
  .Cpqp.
  CCpppp
`)

export const BODY = mirrored(`
  .....................#tt
  ..................###p#t
  ................##C#ppp#
  ..............##CCCNNNpn
  .............#LLCCCNMMNn
  ............#LLCCCCNNNpN
  ............#LCCCCCcppNp
  ...........#LCCCCCCCcppp
  ...........#LCCcCCCCcppp
  ..........#LCCCcCCCCCcpq
  ..........#LCCCcCCCCCcpp
  .........#LCCCCcCCCCCCcp
  .........#LCCCCcCCCCCCCc
  ........#LCCCCCcCCCCCCCc
  ........#CCCCCCcCCCCCCCc
  ........#CCCCCCcCCCCCCCc
  ........#cCCCCCcCCCCCCCc
  .........#cCCCCcCCCCCCCc
  ..........#cccccCCCCCCCc
  ...........####cCCCCCCCc
  ..............#ccccccccc
  ..............#CCCCCCCCc
  .............#CCCCCCCCCc
  .............#cCcCcCcCc#
  .............##########n
  .............#nnnnnnnnnn
  ............#NMNnNNNnNNN
  ............#NMNnNMNnNNM
  ............#MNNnNMNnNNM
  ...........#NMNnNNMNnNNM
  ...........#NMNnNMNNnNNM
  ...........#MNNnNMNnNNNM
  ..........#NMNNnNMNnNNNM
  ..........#NMNnNNMNnNNNM
  ..........#MNNnNNMNnNNNM
  .........#NMNNnNMNNnNNNM
  .........#NMNNnNMNNnNNNM
  .........#MNNnNNMNNnNNNN
  ........#gGNNnNNNNnNNNNN
  ........#NNGGgGNNNnNNNNN
  ........#nNNNnNGGGgGGGGG
  .........##nnnNNNNnNNNNN
  .........#p####nnnnnnnnn
  ..........##pqp#########
  ............###pqppqppqp
  ...............#########
  .................#qqq#..
  .................#ppP#..
  .................#ppP#..
  ................#######.
  ................#jhhhH#.
  ................#hhhGH#.
  ...............#hhhhhH#.
  ..............#hjjhhHH#.
  ..............#hhhhHHH#.
  ..............#########.
`)

export const BOOK = mirrored(`
  ..####......
  .#pppp###...
  .#qqqPppp##.
  .####qqPppp#
  .#TTT###qqPq
  .#TIITTT###q
  .#TTTTTTTTi#
  .##TTGTTTTii
  #ss#GpGTTTiG
  #sss#GTTTTii
  #sst#TTTTTii
  #tss#TTTTTiG
  .###iiTTTTii
  ....##iiiTii
  ......###iii
  .........###
`)
