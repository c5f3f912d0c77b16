package linear

import (
	"math"
	"reflect"
	"testing"
)

func TestPickingNoneScoresZeroAndAForbiddenLabelIsNeverPicked(t *testing.T) {
	candidates := []Scores{{math.Log(2), 9}, {0, math.Log(4)}}
	none := ToProbabilities(candidates, func(candidate int) Labels { return []Labels{0b01, 0b11}[candidate] })
	candidate, label, probability := Likeliest(candidates...)
	if candidate != 1 || label != 1 || math.Abs(probability-0.5) > 1e-9 || math.Abs(none-0.125) > 1e-9 {
		t.Errorf("got %v, and %v for none", candidates, none)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("# heading\nbias\t\t\t1.5 -2\t\t0 0 0.25\n")
	f.Add("bias\t\t\t1 2 3 4 5\t\t\nshort\n")
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(m.String()); err != nil || !reflect.DeepEqual(again.String(), m.String()) {
			t.Fatalf("%q was read back as %q, %v", m, again, err)
		}
	})
}
