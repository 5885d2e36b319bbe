package gattina

import (
	"gattina/hub"
)

// A Profile is a choice of models for SBERT, HA, NS and Facts.
type Profile string

// The profiles. One never stands in for another.
const (
	// Compact, the default, is a multilingual encoder (a download of 470 MB) with our own HA and NS heads.
	Compact Profile = "compact"
	// Paper is the GATTINA paper's three models (1.3 GB). See docs/benchmark.md#published-results
	// for what can be compared with published figures.
	Paper Profile = "paper"
	// Builtin needs no download: it has lexical models for HA and NS, and neither SBERT nor Overall.
	Builtin Profile = "builtin"
)

const (
	compactEncoder = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

	paperSBERT     = "nickprock/sentence-bert-base-italian-xxl-uncased"
	paperHA        = "mrinaldi/gattina-ha-classifier-cossim-ffpt"
	paperNS        = "mrinaldi/gattina-ns-classifier-fpt"
	paperPrintedNS = "mrinaldi/flash-it-ns-classifier-fpt" // the earlier id that the paper gives
	paperTokenizer = "dbmdz/bert-base-italian-xxl-uncased" // the NS model is published without one
)

// profileModels names what a profile downloads. Where it names no HA or NS, the head is embedded.
var profileModels = map[Profile]map[Metric]string{
	Compact: {SBERT: compactEncoder},
	Paper:   {SBERT: paperSBERT, HA: paperHA, NS: paperNS},
	Builtin: {},
}

// compactPin fixes the files that the embedded heads were fitted to.
var compactPin = &hub.Pin{
	Commit: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
	SHA256: map[string]string{
		"1_Pooling/config.json":             "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
		"config.json":                       "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
		"config_sentence_transformers.json": "b8c64b5cece00d8424b4896ea75b512b6008576088497609dfeb6bd63e6d36b8",
		"model.safetensors":                 "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
		"modules.json":                      "8f4b264b80206c830bebbdcae377e137925650a433b689343a63bdc9b3145460",
		"sentence_bert_config.json":         "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f",
		"special_tokens_map.json":           "378eb3bf733eb16e65792d7e3fda5b8a4631387ca04d2015199c4d4f22ae554d",
		"tokenizer.json":                    "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
		"tokenizer_config.json":             "5036ea374ffedd706e3bef33e2e0d6953cb868ef8a490e76e32ba0faa37a6b9b",
	},
}
