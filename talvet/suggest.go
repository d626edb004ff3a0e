package talvet

import "context"

func (t *translation) suggest(ctx context.Context, requires []string, finding Finding) string {
	return ""
}
