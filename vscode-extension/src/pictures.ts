// The extension's half of the panels for live ranges and for the frame.

import { FunctionPanel, INSTRUCTIONS_BUTTON, notice } from './function-panel';
import type { Notice, Picture, Position } from './panel-messages';
import type { Registers } from './picture-messages';

export class LiveRangesPanel extends FunctionPanel<'mirls.liveRanges'> {
  protected readonly page = {
    title: 'Live Ranges',
    folder: 'registers',
    command: 'mirls.liveRanges',
    buttons: INSTRUCTIONS_BUTTON,
    body: '<section id="charts"></section><main id="viewport"><div id="drawing"></div></main>',
  } as const;

  protected news(picture: Registers, position: Position | undefined): Picture<Registers> | Notice {
    if (!picture.rows.length) return notice(`${picture.function} has no blocks.`);
    return { type: 'picture', picture: position ? picture : { ...picture, current: null } };
  }
}
