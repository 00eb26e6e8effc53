# Completion for dewar. Load it with: source <(dewar completion bash)
_dewar() {
	local line=${COMP_LINE:0:COMP_POINT}
	local word=${line##* }
	mapfile -t COMPREPLY < <(command dewar completion words "$line")
	[[ ${COMPREPLY[0]-} == *[:=] ]] && compopt -o nospace 2>/dev/null
	# bash replaces only what follows the word's last colon or equals sign.
	COMPREPLY=("${COMPREPLY[@]#"${word%"${word##*[:=]}"}"}")
}
complete -o default -F _dewar dewar
