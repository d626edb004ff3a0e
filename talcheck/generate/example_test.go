package generate_test

import (
	"context"
	"fmt"

	"github.com/talcheck/tal/talcheck/generate"
)

func Example() {
	trial := generate.Try(context.Background(), generate.X86(7))
	fmt.Println(trial.Status, trial.Run.Status)
	// Output: 0 halted
}
