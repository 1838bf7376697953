"""Runs LLVM's tools for a user who has asked: a test's commands, one llc, or an update script.

    tools = find_tools(path, folder)                                  # tools.py
    async with Shell() as shell:                                      # shell.py
        outcome = await run_test(shell, tools, path, text)            # testing.py
        output = await output_of_llc(shell, tools, path, text, at)    # testing.py
        update = await update_checks(shell, tools, path, text)        # updating.py

`text` may be unsaved, and the file at `path` is never written. Cancelling a call ends its processes. What the
user must put right first, such as a missing tool, is a `UserError`.

Nothing is imported here, so that the worker starts quickly.
"""
