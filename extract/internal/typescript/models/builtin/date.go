package builtin

import (
	"time"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

// A date is a Date that never changes.
type date struct {
	at   source.Span
	time time.Time
	// isLocal allows the methods that depend on the time zone.
	isLocal bool
}

func (l *Library) dateClass() value.Value {
	now := func(c *call) value.Value {
		if !l.real {
			return c.Unknownf("it depends on the clock")
		}
		return &date{c.At, time.Now(), true}
	}
	return &interp.Namespace{
		Name:        "Date",
		HasInstance: func(v value.Value) bool { _, ok := v.(*date); return ok },
		Members:     members{"now": interp.Func(func(c *call) value.Value { return c.M.ToNumber(now(c), c.At) })},
		New: interp.Pure(func(c *call) value.Value {
			if len(c.Args) == 0 {
				return now(c)
			}
			if millis, ok := c.Arg(0).(value.Number); ok && len(c.Args) == 1 && !isNaN(millis) {
				return &date{c.At, time.UnixMilli(int64(millis.Float)), l.real}
			}
			for _, layout := range []string{time.RFC3339, time.DateOnly} {
				if parsed, err := time.Parse(layout, c.Text(0)); err == nil {
					return &date{c.At, parsed, l.real}
				}
			}
			return c.Unknownf("this way to make a date is not modelled")
		}),
	}
}

func (d *date) Span() source.Span { return d.at }

// JSON implements value.Exporter.
func (d *date) JSON() value.Value {
	return value.String{Text: d.time.UTC().Format("2006-01-02T15:04:05.000Z"), At: d.at}
}

func (d *date) Member(_ *interp.Machine, key value.String) value.Value {
	local := d.time.Local()
	number, isLocal := map[string]int{
		"getFullYear": local.Year(), "getMonth": int(local.Month()) - 1, "getDate": local.Day(), "getHours": local.Hour(),
		"getMinutes": local.Minute(), "getSeconds": local.Second(), "getMilliseconds": local.Nanosecond() / 1e6,
	}[key.Text]
	var result value.Value
	switch {
	case key.Text == "getTime" || key.Text == "valueOf":
		result = value.Number{Float: float64(d.time.UnixMilli()), At: key.At}
	case key.Text == "toISOString" || key.Text == "toJSON":
		result = d.JSON()
	case isLocal && d.isLocal:
		result = value.Number{Float: float64(number), At: key.At}
	default:
		return nil
	}
	return interp.Func(func(*call) value.Value { return result })
}
