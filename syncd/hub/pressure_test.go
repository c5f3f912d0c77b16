package hub

import (
	"testing"
	"time"
)

func TestRelaysWaitOnlyWhileTheyWouldTakeOverHalfOfTheTime(t *testing.T) {
	// urgentShare is how many relays go at once, of a thousand that come 10 ms apart and take so long each.
	urgentShare := func(took time.Duration) (urgent int) {
		var p pressure
		for n := range 1000 {
			if now := time.Unix(0, 0).Add(time.Duration(n) * 10 * time.Millisecond); !p.high(now) {
				p.add(now, took)
				urgent++
			}
		}
		return urgent
	}
	if light, heavy := urgentShare(4*time.Millisecond), urgentShare(20*time.Millisecond); light != 1000 || heavy < 250 || heavy > 260 {
		t.Errorf("%d light relays and %d heavy ones went at once", light, heavy)
	}
}
