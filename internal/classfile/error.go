package classfile

// The Java errors that reading and verifying a class can raise, in internal form.
const (
	ClassFormatError             = "java/lang/ClassFormatError"
	UnsupportedClassVersionError = "java/lang/UnsupportedClassVersionError"
	NoClassDefFoundError         = "java/lang/NoClassDefFoundError"
	VerifyError                  = "java/lang/VerifyError"
)

// Error describes the Java error to throw for a bad class file.
type Error struct {
	Class   string // internal name of the error's class
	Message string
}

func (e *Error) Error() string { return ExternalName(e.Class) + ": " + e.Message }
