package report

import (
	"fmt"
	"io"
	"net/url"
	"strings"

	"audit/internal/checkrun"
	"audit/internal/spell"
	"audit/rules"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// sarifResultLimit is the most results that GitHub takes in one run.
const sarifResultLimit = 25000

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	ColumnKind  string            `json:"columnKind"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version,omitempty"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID                   string    `json:"id"`
	ShortDescription     sarifText `json:"shortDescription"`
	FullDescription      sarifText `json:"fullDescription"`
	Help                 sarifText `json:"help"`
	DefaultConfiguration struct {
		Level rules.Severity `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifInvocation struct {
	ExecutionSuccessful bool                `json:"executionSuccessful"`
	Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   rules.Severity `json:"level"`
	Message sarifText      `json:"message"`
}

type sarifResult struct {
	RuleID              string            `json:"ruleId"`
	RuleIndex           int               `json:"ruleIndex"`
	Level               rules.Severity    `json:"level"`
	Message             sarifText         `json:"message"`
	Locations           []sarifLocation   `json:"locations"`
	RelatedLocations    []sarifLocation   `json:"relatedLocations,omitempty"`
	PartialFingerprints map[string]string `json:"partialFingerprints"`
}

type sarifLocation struct {
	ID               int `json:"id,omitempty"`
	PhysicalLocation struct {
		ArtifactLocation struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
	Message sarifText `json:"message,omitzero"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

func writeSARIF(w io.Writer, r *checkrun.Report, options Options) error {
	findings := bySeverity(r.Findings())
	notes := footnotes(r)
	for _, check := range r.Checks {
		notes = append(notes, check.Name+": "+outcomeOf(check))
	}
	if len(findings) > sarifResultLimit {
		notes = append(notes, fmt.Sprintf("Only the most severe %d of %d findings are listed.", sarifResultLimit, len(findings)))
		findings = findings[:sarifResultLimit]
	}
	run := sarifRun{ColumnKind: "unicodeCodePoints", Invocations: []sarifInvocation{{ExecutionSuccessful: true}}, Results: []sarifResult{}}
	for _, note := range notes {
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, sarifNotification{rules.Note, sarifMessage(spell.Plain(note))})
	}
	driver := sarifDriver{Name: "audit", Version: options.Version, Rules: []sarifRule{}}
	ruleIndex := map[string]int{}
	for i, id := range fingerprints(findings) {
		f := findings[i]
		if _, listed := ruleIndex[f.Rule]; !listed {
			ruleIndex[f.Rule] = len(driver.Rules)
			driver.Rules = append(driver.Rules, sarifRuleOf(f))
		}
		run.Results = append(run.Results, sarifResult{
			RuleID:              f.Rule,
			RuleIndex:           ruleIndex[f.Rule],
			Level:               f.Severity,
			Message:             sarifMessage(fullMessage(f)),
			Locations:           []sarifLocation{sarifLocationOf(options.placeOf(f))},
			RelatedLocations:    sarifRelated(f, options),
			PartialFingerprints: map[string]string{"audit/v1": id},
		})
	}
	run.Tool.Driver = driver
	return WriteJSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func sarifRuleOf(f rules.Finding) sarifRule {
	record, _ := rules.Lookup(f.Rule)
	rule := sarifRule{
		ID:               f.Rule,
		ShortDescription: sarifMessage(record.Summary),
		FullDescription:  sarifMessage(record.Help),
		Help:             sarifMessage(record.Help + "\n\nExample:\n" + record.Example),
	}
	rule.DefaultConfiguration.Level = record.Severity
	if !record.Severity.AtLeast(rules.Note) {
		rule.DefaultConfiguration.Level = "none"
	}
	return rule
}

func sarifRelated(f rules.Finding, options Options) []sarifLocation {
	var locations []sarifLocation
	for _, related := range f.Related {
		if related.File != "" {
			location := sarifLocationOf(options.located(related.Position))
			location.ID, location.Message = len(locations)+1, sarifMessage(spell.Plain(related.Message))
			locations = append(locations, location)
		}
	}
	return locations
}

func sarifLocationOf(at rules.Position) sarifLocation {
	var location sarifLocation
	// A colon in the first segment would make it a scheme.
	location.PhysicalLocation.ArtifactLocation.URI = strings.ReplaceAll((&url.URL{Path: at.File}).EscapedPath(), ":", "%3A")
	location.PhysicalLocation.Region = sarifRegion{at.Line, at.Column, at.Line, at.Column + max(at.Width, 0)}
	return location
}

// sarifMessage keeps text from being read as a link, "[text](target)", or as a placeholder, "{0}".
func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")}
}
