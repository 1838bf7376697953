// The panels for live ranges and the frame. These steps end a sitting, which spares a start.

import assert from 'node:assert/strict';
import type { steps, Workbench } from './workbench';

export function pictureSteps(step: ReturnType<typeof steps>, workbench: () => Workbench): void {
  let code: Workbench;
  const texts = (selector: string) => code.inPanel(selector).allTextContents();

  step('live ranges and pressure', async () => {
    code = workbench();
    await code.command('View: Close All Editors');
    await code.command('View: Hide Panel');
    await code.open('pictures.mir');
    await code.goTo(9, 5);
    await code.command('mirls: Show Live Ranges');
    await code.inPanel('.here', '3 of 7').waitFor();
    assert.deepEqual(await texts('.columns .live'), ['%0', '%1', '%2']);
    assert.deepEqual(await texts('.count.over'), ['8', '8']);
    assert.deepEqual(await texts('h1'), ['<i>crowded</i>']);
    assert.equal(await code.inPanel('i, img').count(), 0);
  });

  step('a click on the peak, a name or a row goes to its line', async () => {
    await code.inPanel('.peak.over', 'peak 8').click();
    await code.status('Ln 14, Col 5').waitFor();
    await code.inPanel('.here.over', '8 of 7').waitFor();
    await code.inPanel('.columns button', '%1').click();
    await code.status('Ln 8, Col 5').waitFor();
    await code.inPanel('.row', 'implicit %4').click();
    await code.status('Ln 16, Col 5').waitFor();
  });

  step('the ranges follow an edit, and stay outside the function', async () => {
    await code.page.keyboard.insertText('; ');
    await code.inPanel('.peak', 'peak 5').waitFor();
    await code.goTo(1, 1);
    await code.inPanel('.here', '– of 7').waitFor();
    await code.inPanel('.name', 'GR32').click();
    assert.deepEqual(await texts('.columns button'), []);
  });

  step('the frame, and its hints', async () => {
    await code.page.locator('.tab', { hasText: 'Live Ranges' }).click({ button: 'middle' });
    await code.line('%0:gr32').click();
    await code.goTo(35, 5);
    await code.command('mirls: Show Frame');
    await code.inPanel('.box.touched', /%stack\.0.*stored/).click();
    assert.deepEqual(await texts('.pointer'), ['$esp, $esi (+8)']);
    await code.status('Ln 36, Col 5').waitFor();
    await code.inPanel('.box.touched', 'loaded').waitFor();
    await code.line('SUB32ri $esp = CFA - 1012').waitFor();
  });
}
