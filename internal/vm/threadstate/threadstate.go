// Package threadstate names what a java.lang.Thread is doing.
package threadstate

// Bits is Thread.FieldHolder.threadStatus: a set of JVM TI's thread state bits.
type Bits int32

// The states that a thread can be in.
const (
	New          Bits = 0
	Terminated   Bits = 0x2
	Runnable     Bits = 0x5
	Blocked      Bits = 0x401
	Sleeping     Bits = 0xe1
	Waiting      Bits = 0x191
	TimedWaiting Bits = 0x1a1
	Parked       Bits = 0x291
	TimedParked  Bits = 0x2a1
)

// Bits that several states have.
const (
	waitingBit = 0x80
	parkedBit  = 0x200
)

// InNative is added to the state of a thread that is running C code. Only management reports it.
const InNative Bits = 0x40_0000

// IsWaiting reports whether the thread is in Object.wait, parked or asleep.
func (s Bits) IsWaiting() bool { return s&waitingBit != 0 }

// IsParked reports whether the thread is in LockSupport.park.
func (s Bits) IsParked() bool { return s&parkedBit != 0 }

// IsBlocked reports whether the thread is entering a monitor.
func (s Bits) IsBlocked() bool { return s&^InNative == Blocked }

func (s Bits) String() string {
	switch s {
	case Blocked:
		return "BLOCKED (on object monitor)"
	case Sleeping:
		return "TIMED_WAITING (sleeping)"
	case Waiting:
		return "WAITING (on object monitor)"
	case TimedWaiting:
		return "TIMED_WAITING (on object monitor)"
	case Parked:
		return "WAITING (parking)"
	case TimedParked:
		return "TIMED_WAITING (parking)"
	case Terminated:
		return "TERMINATED"
	}
	return "RUNNABLE"
}
