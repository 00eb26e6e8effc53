package jdk

// InjectedBytes is the room that the VM keeps for itself in a JDK class's instances, straight after the header.
func InjectedBytes(class string) uint32 {
	switch class {
	case "java/lang/Class", "java/lang/ClassLoader", "java/lang/Module", "java/lang/invoke/ResolvedMethodName":
		return 4
	case "java/lang/invoke/MemberName":
		return 8
	}
	return 0
}
