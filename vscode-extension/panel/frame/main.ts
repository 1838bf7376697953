// The page that draws the frame.

import type { Picture } from '../../src/panel-messages';
import type { Frame } from '../../src/picture-messages';
import { byId, element } from '../elements';
import { listen, overhang, showHeading } from '../page';
import { rowsOf, stripOf } from './bands';

const viewport = byId('viewport');

function receive({ picture }: Picture<Frame>): void {
  showHeading(picture, picture.status);
  byId('strip').replaceChildren(...stripOf(picture.bands));
  byId('drawing').replaceChildren(...rowsOf(picture.bands));
  byId('notes').replaceChildren(...picture.notes.map((note) => element('p', '', note)));
  // `scrollIntoView` would also scroll the frames that VS Code puts around the page.
  const touched = viewport.querySelector('.touched')?.getBoundingClientRect();
  const view = viewport.getBoundingClientRect();
  if (touched) viewport.scrollBy(0, overhang(touched.top - view.top, touched.bottom - view.bottom));
}

listen(receive);
