package jdk

// InitialisedBefore returns the class of the library that must begin its initialisation before another, or "".
// Their initialisers use each other, and work only in that order. HotSpot sets it by chance when it links the first
// lambda; dewar links lambdas without those classes.
func InitialisedBefore(class string) string {
	if class == "jdk/internal/constant/PrimitiveClassDescImpl" {
		return "java/lang/constant/ConstantDescs"
	}
	return ""
}
