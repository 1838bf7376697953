// The extension's half of the panels for live ranges and for the frame.

import { FunctionPanel, INSTRUCTIONS_BUTTON, notice } from './function-panel';
import type { Notice, Picture, Position } from './panel-messages';
import type { Frame, Registers } from './picture-messages';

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

export class FramePanel extends FunctionPanel<'mirls.frame'> {
  protected readonly page = {
    title: 'Frame',
    folder: 'frame',
    command: 'mirls.frame',
    buttons: '',
    body: `<main>
        <div id="strip" title="The whole frame, to scale"></div>
        <div id="viewport"><div id="drawing"></div></div>
      </main>
      <section id="notes"></section>`,
  } as const;

  protected news(picture: Frame): Picture<Frame> {
    return { type: 'picture', picture };
  }
}
