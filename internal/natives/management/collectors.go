package management

import (
	"sync/atomic"

	"dewar/internal/gc"
	"dewar/internal/natives/convert"
	"dewar/internal/object"
	"dewar/internal/vm"
)

const (
	collectorClass = "com/sun/management/internal/GarbageCollectorExtImpl"
	builderClass   = "com/sun/management/internal/GcInfoBuilder"
)

var (
	newGCInfo = vm.KnownMethod{
		Class: "com/sun/management/GcInfo", Name: "<init>",
		Descriptor: "(L" + builderClass + ";JJJ[L" + usageClass + ";[L" + usageClass + ";[Ljava/lang/Object;)V",
	}
	infoBuilder = vm.KnownMethod{Class: collectorClass, Name: "getGcInfoBuilder", Descriptor: "()L" + builderClass + ";"}
	notify      = vm.KnownMethod{
		Class: collectorClass, Name: "createGCNotification",
		Descriptor: "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
	}

	notifying atomic.Bool
)

func pausesOf(collector int) gc.Pauses {
	stats := vm.Heap.Stats()
	return [...]gc.Pauses{youngCollector: stats.Young, fullCollector: stats.Full, cycleCollector: stats.Cycles}[collector]
}

func collectorNative(name string) vm.Native {
	switch name {
	case "getMemoryPools0":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			m := managers[managerOf(t, args[0])]
			return poolBeans(t, m.first, m.last)
		}
	case "getCollectionCount":
		return func(t *vm.Thread, args []vm.Value) vm.Value { return vm.Value(pausesOf(managerOf(t, args[0])).Count) }
	case "getCollectionTime":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			return vm.Long(pausesOf(managerOf(t, args[0])).Total.Milliseconds())
		}
	case "getNumGcExtAttributes", "fillGcAttributeInfo":
		return convert.Nothing // the collectors have no attributes of their own
	case "getLastGcInfo0":
		return func(t *vm.Thread, args []vm.Value) vm.Value {
			return lastInfo(t, pausesOf(managerOf(t, args[1])), args[0])
		}
	case "setNotificationEnabled":
		return startNotifying
	}
	return nil
}

// startNotifying serves all listeners and thresholds. A bean without listeners drops what it is told.
func startNotifying(t *vm.Thread, _ []vm.Value) vm.Value {
	if !notifying.Swap(true) {
		told := [...]int{pausesOf(youngCollector).Count, pausesOf(fullCollector).Count, pausesOf(cycleCollector).Count}
		t.StartService("Notification Thread", func(t *vm.Thread) { announceCollections(t, told) })
	}
	return 0
}

// lastInfo makes the GcInfo of the latest pause, or null.
func lastInfo(t *vm.Thread, pauses gc.Pauses, builder vm.Value) vm.Value {
	if pauses.Count == 0 {
		return 0
	}
	usages := func(pools gc.Pools) vm.Value {
		return vm.Object(vm.NewArrayOf(t, newUsage.Get(t).Class, pools[:], func(u gc.Usage) object.Handle { return usageOf(t, u) }))
	}
	last := pauses.Last
	start := last.Start.Sub(vm.Started)
	return vm.Object(newGCInfo.New(t, builder, vm.Value(pauses.Count), vm.Long(start.Milliseconds()), vm.Long((start + last.Took).Milliseconds()),
		usages(last.Before), usages(last.After), vm.Object(t.NewArray(vm.ObjectClass, 0))))
}

// announceCollections tells listeners of each collector's latest pause. Slow listeners miss some.
func announceCollections(t *vm.Thread, told [3]int) {
	for {
		t.AwaitCollection()
		for collector, action := range [...]string{"end of minor GC", "end of major GC", "end of GC cycle"} {
			pauses := pausesOf(collector)
			if pauses.Count == told[collector] {
				continue
			}
			told[collector] = pauses.Count
			scope := t.Scope()
			t.Try(func() { checkThresholds(t, collector != youngCollector) })
			t.Try(func() {
				text := func(s string) vm.Value { return vm.Object(t.NewString(s)) }
				bean := vm.Object(managerBean(t, collector))
				notify.Call(t, bean, vm.Long(pauses.Last.Start.Add(pauses.Last.Took).UnixMilli()), text(managers[collector].name),
					text(action), text(pauses.Last.Cause), lastInfo(t, pauses, infoBuilder.Call(t, bean)))
			})
			t.Release(scope)
		}
	}
}
