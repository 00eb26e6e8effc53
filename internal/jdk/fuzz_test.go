package jdk

import (
	"encoding/binary"
	"slices"
	"testing"
)

// oneClassImage holds /m/p/A.class, whose content is "content".
func oneClassImage() []byte {
	const text = "\x00m\x00p\x00A\x00class\x00zip\x00"
	location := []byte{attrModule << 3, 1, attrParent << 3, 3, attrBase << 3, 5, attrExtension << 3, 7, attrSize << 3, 7, 0, 0}
	var words []byte
	for _, w := range []uint32{imageMagic, imageVersion, 0, 1, 1, uint32(len(location)), uint32(len(text)), ^uint32(0), 0} {
		words = binary.NativeEndian.AppendUint32(words, w)
	}
	return slices.Concat(words, location, []byte(text+"content"))
}

// FuzzImage checks that no image causes a Go panic, and that what it lists is found or reported.
func FuzzImage(f *testing.F) {
	seed := oneClassImage()
	f.Add(seed)
	f.Add(binary.NativeEndian.AppendUint32(slices.Clone(seed[:len(seed)-len("content")]), compressedMagic))
	f.Fuzz(func(t *testing.T, data []byte) {
		image, err := readImage("modules", data)
		if err != nil {
			return
		}
		image.PackageModule("p")
		for module, name := range image.Classes() {
			if content, err := image.Class(module, name); err != nil && content != nil {
				t.Errorf("%s has both content and the error %v", name, err)
			}
		}
		if got, _ := image.Class("m", "p/A"); slices.Equal(data, seed) && string(got) != "content" {
			t.Errorf("the sound image gives %q", got)
		}
	})
}
