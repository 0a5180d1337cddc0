package importer

var CompareNaturally = compareNaturally
