package jdk

// InjectedBytes is the room that the VM keeps for itself in a JDK class's instances, straight after the header.
func InjectedBytes(class string) uint32 {
	switch class {
	case "java/lang/Class", "java/lang/ClassLoader", "java/lang/Module", "java/lang/invoke/ResolvedMethodName":
		return 4
	case "java/lang/invoke/MemberName", stackChunk:
		return 8
	}
	return 0
}

const stackChunk = "jdk/internal/vm/StackChunk"

// InjectsReferences reports whether that room holds references. Such a class extends Object and has references of its own.
func InjectsReferences(class string) bool { return class == stackChunk }
