#compdef dewar
# Completion for dewar. Load it with: source <(dewar completion zsh)
_dewar() {
	local -a found=(${(f)"$(command dewar completion words "${words[1,CURRENT]}")"})
	compadd -- ${found:#*[:=]}
	compadd -S '' -- ${(M)found:#*[:=]}
	(( $#found )) || _files
}
if [[ $funcstack[1] == _dewar ]]; then _dewar; else compdef _dewar dewar; fi
