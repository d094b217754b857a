// Run `node media/source/draw.ts` after changing a drawing.
import { writeFileSync } from 'node:fs'
import { ICON } from './icon.ts'
import { MIRA_SHEET } from './mira.ts'
import { toPng, type Picture } from './pixels.ts'
import { BOOKCASE, ticket } from './props.ts'
import { DAY_WINDOW, NIGHT_WINDOW, WORDMARK } from './room.ts'
import { SCENES } from './walkthrough.ts'

function save(path: string, picture: Picture, scale?: number): void {
  writeFileSync(new URL(`../${path}`, import.meta.url), toPng(picture, scale))
}

save('icon.png', ICON, 8)
save('library/mira.png', MIRA_SHEET)
save('library/bookcase.png', BOOKCASE)
save('library/window-day.png', DAY_WINDOW)
save('library/window-night.png', NIGHT_WINDOW)
save('library/wordmark.png', WORDMARK)
save('library/blank-ticket.png', ticket('C'))
for (const [step, scene] of Object.entries(SCENES)) save(`walkthrough/${step}.png`, scene, 4)
