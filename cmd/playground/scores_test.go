package main

import (
	"math"
	"strings"
	"testing"
)

func TestRepeatsPrintTheMeanAndSpreadOfEachScore(t *testing.T) {
	const shoes = `{"dataset": "fashion", "classes": ["sneaker"], "train_size": 200, "holdout": 300, "epochs": 1, "layers": [4], "tied": false, "variational": 1, `
	line := func(settings string) map[string]any {
		_, out, _ := playground(t, shoes+settings+"}", "train", "-", "--json")
		return jsonLines(t, out)[0]
	}
	both, second := line(`"repeats": 2`), line(`"seed": 2`)
	for _, name := range []string{"test_error", "test_cost", "auc"} {
		a, b, spread := both[name].(float64), second[name].(float64), both["repeats"].(map[string]any)[name].(map[string]any)
		if math.Abs(spread["mean"].(float64)-(a+b)/2) > 1e-4 || math.Abs(spread["sd"].(float64)-math.Abs(a-b)/math.Sqrt2) > 1e-4 {
			t.Errorf("%s is %v and %v, which come to %v", name, a, b, spread)
		}
	}
	if auc := both["auc"].(float64); auc < 0.9 || second["repeats"] != nil {
		t.Errorf("sneakers are told from other clothes with an AUC of %v, and one seed prints %v", auc, second)
	}
	_, table, _ := playground(t, shoes+`"repeats": 2, "runs": [{}, {}]}`, "train", "-")
	if !strings.Contains(table, "AUC") || strings.Count(table, " ± ") < 14 || !strings.Contains(table, "cannot be told apart") {
		t.Errorf("the table is\n%s", table)
	}
}
