package interp

import "dewar/internal/bytecode"

// fieldKinds are the kinds of field that have quick opcodes, in their order.
// Floats and doubles move as ints and longs do.
const fieldKinds = "ZBCSIJL"

// The interpreter's own opcodes. Once its link is Ready, an instruction replaces its opcode by a quick one,
// which tests nothing; Prepare writes the others.
const (
	// One for each of fieldKinds.
	getStatic = bytecode.Op(bytecode.OpCount + iota*len(fieldKinds))
	putStatic
	getField
	putField
	fieldsEnd
)

const (
	// One for each state that the result leaves.
	callStatic = fieldsEnd + iota*bytecode.Op(stateCount)
	callDirect
	callVirtual
	callInterface
	callsEnd
)

const (
	returnBoolean     = callsEnd + iota
	returnGeneral     // unlocks and narrows as the method requires
	returnRegistering // ends Object.<init>
	firstUnused
)
