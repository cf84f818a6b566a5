package vm

import (
	"reflect"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestPrivateFields(t *testing.T) {
	var compare func(ours, theirs reflect.Type)
	compare = func(ours, theirs reflect.Type) {
		for i := range ours.NumField() {
			a, b := ours.Field(i), theirs.Field(i)
			switch {
			case a.Offset != b.Offset || a.Type.Size() != b.Type.Size():
				t.Errorf("%v.%s is not where field %d of %v is", theirs, b.Name, i, ours)
			case a.Name == "_":
			case !strings.HasSuffix(strings.ToLower(b.Name), strings.ToLower(a.Name)):
				t.Errorf("%v has %s where %s was", theirs, b.Name, a.Name)
			case a.Type == reflect.PointerTo(ours) && b.Type == reflect.PointerTo(theirs):
			case strings.HasSuffix(a.Type.String(), "Fields"):
				compare(a.Type.Elem(), b.Type.Elem())
			case a.Type != b.Type:
				t.Errorf("%v.%s is a %v, not a %v", theirs, b.Name, b.Type, a.Type)
			}
		}
	}
	compare(reflect.TypeFor[stateFields](), reflect.TypeFor[lua.LState]())
	compare(reflect.TypeFor[debugFields](), reflect.TypeFor[lua.Debug]())
	compare(reflect.TypeFor[tableFields](), reflect.TypeFor[lua.LTable]())
}
