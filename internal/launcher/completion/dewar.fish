# Completion for dewar. Load it with: dewar completion fish | source
complete --command dewar --arguments '(command dewar completion words (commandline --current-process --cut-at-cursor))'
