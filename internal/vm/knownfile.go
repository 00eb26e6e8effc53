package vm

import (
	"encoding/binary"
	"sync"
	"unsafe"

	"dewar/internal/verify"
	"dewar/internal/warm/store"
)

// What the warm cache knows of a class file that is not the JDK's. All of it is keyed by content.

var verifiedTopic = sync.OnceValue(func() *store.Topic { return Cache.Topic("verified classes") })

// A store.Class record says that a class file passed the format checks. If it is not empty, the class was also verified,
// and the record lists what the verifier asked about other classes: a question, its answer, three strings; and so on.
const (
	askedInterface = iota
	askedSubclass
	askedProtected
	endOfQuestions
)

// verify asks the stored questions again, in order, and runs the verifier only if an answer differs.
func (t *Thread) verify(c *Class) {
	view := verifierView{t, c}
	if answersHold(Cache.Get(store.Class, c.Content), view) {
		verifiedTopic().Hit()
		return
	}
	verifiedTopic().Miss()
	if !Cache.WantsDetail() {
		t.throwIfError(verify.Class(c.File, view))
		return
	}
	recorder := &questionRecorder{view: view}
	t.throwIfError(verify.Class(c.File, recorder))
	Cache.Put(store.Class, c.Content, append(recorder.record, endOfQuestions), store.Program)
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
	r.record = append(r.record, question, byte(Bool(answer)))
	for _, text := range about {
		r.record = append(binary.AppendUvarint(r.record, uint64(len(text))), text...)
	}
	if asked := string(r.record[start:]); r.asked[asked] {
		r.record = r.record[:start]
	} else {
		addTo(&r.asked, asked)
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
