package digest_test

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"encoding/binary"
	"hash"
	"slices"
	"testing"

	"dewar/internal/intrinsic"
	"dewar/internal/object"
	"dewar/internal/options"
	"dewar/internal/stubs"
	"dewar/internal/stubs/stub"
	"dewar/internal/stubs/stubtest"
)

func TestDigests(t *testing.T) {
	stubtest.OnMachine(t, func(m *stubtest.Machine) {
		checkDigest[uint32](m, "MD5", md5.New())
		checkDigest[uint64](m, "SHA5", sha512.New())
		if stub.ProcessorCanRun(intrinsic.SHA1) {
			checkDigest[uint32](m, "SHA", sha1.New())
			checkDigest[uint32](m, "SHA2", sha256.New())
		}
	})
}

func checkDigest[Word uint32 | uint64](m *stubtest.Machine, class string, reference hash.Hash) {
	stateOfReference := func() []Word {
		saved, _ := reference.(encoding.BinaryMarshaler).MarshalBinary()
		words := make([]Word, reference.Size()/binary.Size(Word(0)))
		_, _ = binary.Decode(saved[4:], binary.BigEndian, words) // the state follows a tag
		return words
	}
	compress := m.Method("sun/security/provider/"+class, "implCompress0", "([BI)V", 0)
	digest, state := m.Object(m.Class(nil), 0), stubtest.Array(m, stateOfReference())
	digest.Slot(stubtest.AnyField).Store(state)
	for range 5 {
		block := stubtest.Random[byte](m, reference.BlockSize()+3, 256)
		compress(digest, stubtest.Array(m, block), 3)
		reference.Write(block[3:])
		if !slices.Equal(object.Elements[Word](state), stateOfReference()) {
			m.Fatalf("%s has the wrong state", class)
		}
	}
}

func TestAFlagRemovesItsStub(t *testing.T) {
	o := options.Default()
	o.Intrinsics.SHA = false
	if stubs.Entry(stubs.Request{Class: "sun/security/provider/SHA5", Name: "implCompress0", Descriptor: "([BI)V", Options: o}) != 0 {
		t.Error("SHA-512 has a stub under -XX:-UseSHA")
	}
}
