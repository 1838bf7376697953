import * as vscode from 'vscode';

/** Shows a notice with a Cancel button for as long as `work` takes. Gives nothing if it is cancelled. */
export function cancellably<Result>(
  title: string,
  work: (token: vscode.CancellationToken) => Promise<Result>,
): Thenable<Result | undefined> {
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, (_, token) =>
    work(token).catch((problem: unknown) => {
      if (token.isCancellationRequested) return undefined;
      throw problem;
    }),
  );
}
