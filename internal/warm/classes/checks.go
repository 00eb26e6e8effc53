package classes

import (
	"encoding/binary"
	"unsafe"

	"dewar/internal/classfile"
	"dewar/internal/verify"
	"dewar/internal/warm/contentkey"
	"dewar/internal/warm/store"
)

// A store.Class record says that a class file passed the format checks. If it is not empty, the class was also verified,
// and the record lists what the verifier asked about other classes: a question, its answer, three strings; and so on.
const (
	askedInterface = iota
	askedSubclass
	askedProtected
	endOfQuestions
)

// PassedFormatChecks reports whether an earlier run found the file well formed.
func (r *Records) PassedFormatChecks(content contentkey.Key) bool {
	return r.cache.Get(store.Class, content) != nil
}

// NoteFormatChecks records that the file is well formed.
func (r *Records) NoteFormatChecks(content contentkey.Key) {
	if r.cache.WantsDetail() {
		r.cache.Put(store.Class, content, nil, store.Program)
	}
}

// Verify asks the stored questions again, in order, and runs the verifier only if an answer differs.
func (r *Records) Verify(file *classfile.Class, content contentkey.Key, view verify.Hierarchy) error {
	if answersHold(r.cache.Get(store.Class, content), view) {
		r.verifiedTopic().Hit()
		return nil
	}
	r.verifiedTopic().Miss()
	if !r.cache.WantsDetail() {
		return verify.Class(file, view)
	}
	recorder := &questionRecorder{view: view, asked: map[string]bool{}}
	err := verify.Class(file, recorder)
	if err == nil {
		r.cache.Put(store.Class, content, append(recorder.record, endOfQuestions), store.Program)
	}
	return err
}

func ask(view verify.Hierarchy, question byte, about [3]string) bool {
	switch question {
	case askedInterface:
		return view.IsInterface(about[0])
	case askedSubclass:
		return view.IsSubclass(about[0], about[1])
	}
	return view.IsProtectedAccess(about[0], about[1], about[2])
}

func answersHold(record []byte, view verify.Hierarchy) bool {
	for len(record) > 1 {
		question, answer := record[0], record[1] != 0
		record = record[2:]
		var about [3]string
		for i := range about {
			length, size := binary.Uvarint(record)
			about[i], record = unsafe.String(&record[size], length), record[size+int(length):]
		}
		if ask(view, question, about) != answer {
			return false
		}
	}
	return len(record) == 1
}

type questionRecorder struct {
	view   verify.Hierarchy
	record []byte
	asked  map[string]bool
}

func (r *questionRecorder) ask(question byte, about [3]string) bool {
	answer := ask(r.view, question, about)
	start := len(r.record)
	r.record = append(r.record, question, 0)
	if answer {
		r.record[start+1] = 1
	}
	for _, text := range about {
		r.record = append(binary.AppendUvarint(r.record, uint64(len(text))), text...)
	}
	if asked := string(r.record[start:]); r.asked[asked] {
		r.record = r.record[:start]
	} else {
		r.asked[asked] = true
	}
	return answer
}

func (r *questionRecorder) IsInterface(name string) bool {
	return r.ask(askedInterface, [3]string{name})
}

func (r *questionRecorder) IsSubclass(class, super string) bool {
	return r.ask(askedSubclass, [3]string{class, super})
}

func (r *questionRecorder) IsProtectedAccess(class, name, descriptor string) bool {
	return r.ask(askedProtected, [3]string{class, name, descriptor})
}
