// Package text has the stubs that search, compare and recode strings, and those of Base64.
package text

import (
	"dewar/internal/intrinsic"
	"dewar/internal/stubs/stub"
)

type generator struct{ *stub.Stub }

// Generate writes a stub, if its operation is one of this package's.
func Generate(method *stub.Stub) bool {
	switch s := (generator{method}); s.Op {
	case intrinsic.CompareStrings:
		s.compareStrings()
	case intrinsic.CompareMixed:
		s.compareMixed()
	case intrinsic.IndexOfChar:
		s.indexOfChar()
	case intrinsic.IndexOfString, intrinsic.ContainsString:
		s.indexOfString()
	case intrinsic.CountPositives, intrinsic.HasNegatives:
		s.countPositives()
	case intrinsic.Inflate:
		s.inflate()
	case intrinsic.Compress, intrinsic.EncodeASCII:
		s.compress()
	case intrinsic.EncodeBase64:
		s.base64(3, 4, s.encodeBase64)
	case intrinsic.DecodeBase64:
		s.base64(4, 3, s.decodeBase64)
	default:
		return false
	}
	return true
}
