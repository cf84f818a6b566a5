package sandbox

import (
	"reflect"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestPrivateFields(t *testing.T) {
	debug := reflect.TypeFor[lua.Debug]().Field(debugFrameField)
	frame := debug.Type.Elem()
	for want, field := range map[string]reflect.StructField{
		"frame":    debug,
		"Pc":       frame.Field(framePCField),
		"NRet":     frame.Field(frameResultsField),
		"TailCall": frame.Field(frameTailCallField),
		"array":    reflect.TypeFor[lua.LTable]().Field(tableArrayField),
	} {
		if field.Name != want {
			t.Errorf("gopher-lua has %s where %s was", field.Name, want)
		}
	}
}
