package management

import (
	"dewar/internal/gc"
	"dewar/internal/object"
	"dewar/internal/vm"
)

const sensorClass = "sun/management/Sensor"

var (
	usageThreshold      = vm.KnownField{Class: poolClass, Name: "usageThreshold"}
	collectionThreshold = vm.KnownField{Class: poolClass, Name: "collectionThreshold"}
	usageSensor         = vm.KnownField{Class: poolClass, Name: "usageSensor"}
	collectionSensor    = vm.KnownField{Class: poolClass, Name: "gcSensor"}

	sensorIsOn    = vm.KnownMethod{Class: sensorClass, Name: "isOn", Descriptor: "()Z"}
	triggerSensor = vm.KnownMethod{Class: sensorClass, Name: "trigger", Descriptor: "(IL" + usageClass + ";)V"}
	clearSensor   = vm.KnownMethod{Class: sensorClass, Name: "clear", Descriptor: "()V"}
)

// thresholdsOf returns a pool's first thresholds, where zero is off and undefined is unsupported. Programs find the
// pool for long-lived objects as the one in the heap that supports both.
func thresholdsOf(pool gc.Pool) (usage, collection vm.Value) {
	if usage, collection = vm.Long(undefined), vm.Long(undefined); pool >= gc.Old {
		usage = 0
	}
	if pool < gc.Metadata {
		collection = 0
	}
	return usage, collection
}

// checkThresholds follows collections, which is when old objects come and go. The usage sensor fires once for each
// crossing, and the collection sensor at each collection that leaves too much.
func checkThresholds(t *vm.Thread, oldCollected bool) {
	for pool := gc.Eden; pool <= gc.Code; pool++ {
		known, found := beans.Load(poolNames[pool])
		if !found {
			continue
		}
		bean := known.(object.Handle)
		sense(t, usageSensor.Get(t, bean), usageThreshold.Get(t, bean).Long(), vm.Heap.Stats().Now[pool], false)
		if pool < gc.Old || pool == gc.Old && oldCollected {
			sense(t, collectionSensor.Get(t, bean), collectionThreshold.Get(t, bean).Long(), afterCollection(pool), true)
		}
	}
}

func sense(t *vm.Thread, sensor vm.Value, threshold int64, usage gc.Usage, repeats bool) {
	switch on, exceeded := sensorIsOn.Call(t, sensor).Bool(), threshold > 0 && int64(usage.Used) >= threshold; {
	case exceeded && (repeats || !on):
		triggerSensor.Call(t, sensor, vm.Int(1), vm.Object(usageOf(t, usage)))
	case on && !exceeded:
		clearSensor.Call(t, sensor)
	}
}
