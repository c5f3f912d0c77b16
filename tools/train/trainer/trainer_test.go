package trainer

import (
	"reflect"
	"slices"
	"testing"

	"github.com/synapse-rooms/synapse/agent/builtin"
	"github.com/synapse-rooms/synapse/gold"
)

func load(t *testing.T, path string) []gold.Debate {
	t.Helper()
	discussions, err := Load([]string{"../../../gold/" + path})
	if err != nil {
		t.Fatal(err)
	}
	return discussions
}

func TestTrainingIsRepeatableAndUsesOnlyWhatMayBeTrainedOn(t *testing.T) {
	debates, chats := load(t, "debates/dev/on-call.json"), load(t, "chats/team-chats.jsonl")[:10]
	alone := Train(debates)
	if reflect.DeepEqual(alone, Train(slices.Concat(debates, chats))) {
		t.Error("outcome gold taught nothing")
	}
	for i := range chats {
		chats[i].MayTrain = false
	}
	if !reflect.DeepEqual(alone, Train(slices.Concat(debates, chats))) {
		t.Error("the same training data gave other models")
	}
}

func TestTheModelsLearnToKeepWhatTheLabelsKeep(t *testing.T) {
	debates := load(t, "debates/dev/on-call.json")
	found := func(models *builtin.Models) float64 {
		var report gold.Report
		report.Add(debates[0], FirstReading(models, debates[0]), gold.Filter{})
		return report.Entities.Typed.F1
	}
	if before, after := found(&builtin.Models{}), found(Train(debates)); after < before+0.1 {
		t.Errorf("training took F1 from %.2f to %.2f", before, after)
	}
}
