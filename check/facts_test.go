package check_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gattina/check"
)

// All the news in these tests is fictional.

// filler makes any story long enough to be judged in full. It has no figure, name, negation or hedge.
var filler = strings.Repeat("\nIl resoconto completo comparirà nella prossima pubblicazione cartacea, insieme alle consuete rubriche.", 17)

// A story is an article with a headline that must pass and one that must not, and the span that is wrong in it.
type story struct{ article, right, wrong, span string }

func checkStories(t *testing.T, group check.Group, kind check.Kind, stories []story) {
	t.Helper()
	found := func(headline, article string) (found []string) {
		report := run(t, check.Options{}, headline, article+filler)
		for _, f := range append(report.In(check.Fact), report.In(check.Doubt)...) {
			found = append(found, strings.Join([]string{string(f.Group), string(f.Kind), f.Span.Text}, " "))
		}
		return found
	}
	for _, s := range stories {
		assert.Empty(t, found(s.right, s.article), s.right)
		if s.wrong != "" {
			assert.Equal(t, []string{string(group) + " " + string(kind) + " " + s.span}, found(s.wrong, s.article), s.wrong)
		}
	}
}

func TestNumbers(t *testing.T) {
	checkStories(t, check.Fact, check.Number, []story{
		{"Nello scontro ci sono stati 3 feriti.", "Scontro, tre feriti", "Scontro, quattro feriti", "quattro"},
		{"Nello scontro i feriti sono tre.", "Scontro, 3 feriti", "Scontro, 2 feriti", "2"},
		{"Nello scontro un uomo è morto.", "Scontro, un morto", "Scontro, due morti", "due"},
		{"Nello scontro c'è stato un ferito.", "Scontro, 1 ferito", "Scontro, tre feriti", "tre"},
		{"Il crollo ha causato due morti e cinque feriti.", "Crollo, due vittime", "Crollo, cinque morti", "cinque"},
		{"Il crollo ha causato due morti e cinque feriti.", "Crollo, sette persone coinvolte", "Crollo, sette morti", "sette"},
		{"Lo sciopero ha coinvolto 120 operai e 35 impiegati.", "Sciopero di 155 lavoratori", "Sciopero di 185 lavoratori", "185"},
		{"Multati 30 bar, 12 forni e 9 chioschi.", "Multati 51 locali", "Multati 61 locali", "61"},
		{"Il canone passa da 200 a 250 euro.", "Il canone sale del 25%", "Il canone sale del 60%", "60%"},
		{"I prezzi salgono del 40 per cento.", "Prezzi su del 40%", "Prezzi su del 45%", "45%"},
		{"I prezzi salgono del 40%. Coinvolti 25 negozi.", "Prezzi su del quaranta per cento", "Prezzi su del 25%", "25%"},
		{"Le vendite segnano +3,2%.", "Vendite a +3,2%", "Vendite a -3,2%", "3,2%"},
		{"L'inflazione è al 5,7%.", "Inflazione quasi al 6%", "Inflazione al 5,2%", "5,2%"},
		{"Il ponte costerà 1.500.000 euro.", "Ponte da 1,5 mln", "Ponte da 1,5 mld", "1,5 mld"},
		{"Il ponte costerà un milione e mezzo di euro.", "Ponte da 1,5 milioni", "Ponte da 2,5 milioni", "2,5 milioni"},
		{"Il ponte costerà 2 milioni e 300mila euro.", "Ponte da 2,3 milioni", "Ponte da 3,2 milioni", "3,2 milioni"},
		{"La multa è di 500 euro.", "Multa da 500€", "Multa da 500 dollari", "500"},
		{"Il premio vale 4,8 miliardi di euro.", "Premio da quasi 5 miliardi", "Premio da oltre 5 miliardi", "5 miliardi"},
		{"Arrivano 1.987 pellegrini.", "Arrivano duemila pellegrini", "Arrivano tremila pellegrini", "tremila"},
		{"Tornano al lavoro 550 operai.", "Oltre 500 operai al lavoro", "Oltre 600 operai al lavoro", "600"},
		{"Premiato un fornaio di 54 anni.", "Premiato un 54enne", "Premiato un 45enne", "45enne"},
		{"Premiata una fornaia ventitreenne.", "Fornaia premiata a 23 anni", "Fornaia premiata a vent'anni", "vent'anni"},
		{"La pena è di 18 mesi.", "Pena di un anno e mezzo", "Pena di 18 anni", "18"},
		{"Il blocco durerà 48 ore.", "Blocco di due giorni", "Blocco di tre giorni", "tre"},
		{"La coda è lunga 2.000 metri.", "Coda di 2 km", "Coda di 20 km", "20"},
		{"Sono sbarcate 28 persone.", "Sbarcata una trentina di persone", "Sbarcata una cinquantina di persone", "cinquantina"},
		{"Il 49% dei ragazzi legge.", "Legge 1 ragazzo su 2", "Legge un ragazzo su cinque", "un ragazzo su cinque"},
		{"Legge un terzo dei ragazzi.", "Legge il 33% dei ragazzi", "Leggono due terzi dei ragazzi", "due terzi"},
		{"Hanno votato 30 soci su 120.", "Ha votato il 25% dei soci", "Ha votato il 55% dei soci", "55%"},
		{"La squadra vince 2 a 1 in casa.", "La squadra vince 2-1", "La squadra vince 3-1", "3-1"},
		{"La partita finisce 6-4, 6-2.", "La partita finisce 2-0", "", ""},
		{"La diga sarà pronta nel 2031.", "Diga pronta nel 2031", "Diga pronta nel 2030", "2030"},
		{"Quest'anno i prezzi saliranno.", "Nel 2031 i prezzi saliranno", "", ""},
		{"La sagra apre il 12 maggio.", "Sagra dal 12 maggio", "Sagra dal 21 maggio", "21"},
		{"La sagra apre il 12 maggio.", "Oggi 10 maggio le prove della sagra", "Sagra dal 12 giugno", "12"},
		{"Il concerto inizia alle 20.30.", "Concerto alle 20:30", "Concerto alle 21:30", "21:30"},
		{"È la 3ª vittoria di fila.", "Terza vittoria di fila", "Quinta vittoria di fila", "Quinta"},
		{"Si apre la XXI edizione.", "Al via la ventunesima edizione", "Al via la 25esima edizione", "25esima"},
		{"Il termometro tocca i 38°C.", "Termometro a 38 gradi", "Termometro a 42 gradi", "42"},
		{"La spesa sarà tra 2 e 3 milioni.", "Spesa di almeno 2 milioni", "Spesa di 8 milioni", "8 milioni"},
		{"Il museo espone 550 reperti in dodici sale.", "Il museo espone 550 pezzi", "", ""},
		{"Dopo tre anni riaprono tre reparti.", "Riaprono 3 reparti", "Riapertura con 3 morti", "3"},
		{"La fabbrica riapre.", "Sei pronto? La fabbrica riapre per la prima volta", "La fabbrica riapre con 80 assunzioni", "80"},
	})
}

func TestNames(t *testing.T) {
	checkStories(t, check.Fact, check.Name, []story{
		{"Il sindaco Ilario Brentani inaugura la scuola.", "Brentani inaugura la scuola", "Corvetti inaugura la scuola", "Corvetti"},
		{"Il sindaco Ilario Brentani inaugura la scuola.", "La scuola di Ilario Brentani", "La scuola di Marco Brentani", "Marco"},
		{"Il sindaco Brentani inaugura la scuola.", "La scuola di Ilario Brentani", "La scuola di Ugo Malaspina", "Ugo Malaspina"},
		{"Il sindaco Brentani inaugura la scuola.", `Brentani: "Inauguro la scuola"`, `Malaspina: "Inauguro la scuola"`, "Malaspina"},
		{"Il sindaco Brentani inaugura la scuola.", "Inaugurata la scuola del Comune", "Inaugurata la scuola con Mattarella", "Mattarella"},
		{"Il sindaco Brentani inaugura la scuola.", "Brentani Inaugura La Nuova Scuola Elementare", "Meloni Inaugura La Nuova Scuola Elementare", "Meloni"},
		{"La fiera apre a Valdoro.", "Valdoro, apre la fiera", "Cremona, apre la fiera", "Cremona"},
		{"La fiera apre a Valdoro.", "Apre la fiera valdorese", "Apre la fiera a Montecupo", "Montecupo"},
		{"La fiera apre in provincia di Pavia.", "Apre la fiera nel Pavese", "Apre la fiera nel Comasco", "Comasco"},
		{"Il governo francese alza le tasse.", "La Francia alza le tasse", "La Spagna alza le tasse", "Spagna"},
		{"Il vino della Puglia piace.", "Piace il vino pugliese", "Piace il vino toscano", "toscano"},
		{"Nevica a Bergamo e a Sondrio.", "Nevica in Lombardia", "Nevica in Piemonte", "Piemonte"},
		{"La Commissione europea approva il piano.", "Bruxelles approva il piano", "Washington approva il piano", "Washington"},
		{"Il governo approva il piano.", "Il piano di Palazzo Chigi", "Il piano del Quirinale", "Quirinale"},
		{"Un libro racconta Berlusconi.", "Un libro racconta il Cav", "Un libro racconta Prodi", "Prodi"},
		{"Protesta l'Unione dei Fornai Riuniti.", "La protesta dell'Ufr", "La protesta della Cgil", "Cgil"},
		{"Protesta l'UFR.", "Protesta l'Unione Fornai Riuniti", "", ""},
		{"La fiera apre a Valdoro.", "A Valdoro apre la fiera | La Sentinella", "", ""},
		{"Parla Erdoğan.", "Le parole di Erdogan", "", ""},
		{"Il video spopola su Tik Tok.", "Il video spopola su TikTok", "Il video spopola su Instagram", "Instagram"},
		{"Il sindaco Brentani apre la scuola.", "Sgombero finito, apre la scuola", "Kowalski apre la scuola", "Kowalski"},
		{"Il sindaco Brentani apre la scuola.", "Scricchiola e poi apre la scuola", "", ""},
		{"Da lunedì a Verona le auto andranno piano, ha deciso la giunta.", "Verona tira il freno", "Padova tira il freno", "Padova"},
		{"Riapre il museo di Portolevo.", "Portolevo riapre il museo", "Portoleva riapre il museo", "Portoleva"},
		{"Coda sulla A14.", "Coda in A14", "Coda in A1", "A1"},
	})
}

func TestQuotes(t *testing.T) {
	const article = `Il sindaco ha detto: «Ricostruiremo il ponte entro l'estate, i fondi sono già stanziati».`
	checkStories(t, check.Fact, check.Quote, []story{
		{article, `Il sindaco: "Ponte ricostruito in estate"`, `Il sindaco: "Mi dimetto, colpa dei burocrati"`, "Mi dimetto, colpa dei burocrati"},
		{article, `Il sindaco: «I fondi ci sono»`, `Il sindaco: «Alzeremo le tasse ai ricchi»`, "Alzeremo le tasse ai ricchi"},
		{article, `Il sindaco, 'l'estate porterà il ponte'`, `Il sindaco, 'l'opposizione mente ai cittadini'`, "l'opposizione mente ai cittadini"},
		{article, `Un po' di pazienza per il "ponte fantasma"`, `“Vergogna, ladri impuniti”: parla il sindaco`, "Vergogna, ladri impuniti"},
	})
}

func TestNegations(t *testing.T) {
	checkStories(t, check.Doubt, check.Negation, []story{
		{"Il museo non riaprirà in estate.", "Il museo non riapre", "Il museo riapre in estate", "riapre"},
		{"Il museo riaprirà in estate.", "Il museo riapre in estate", "Il museo non riapre in estate", "non riapre"},
		{"Il sindaco non ha mai firmato la delibera.", "Delibera mai firmata dal sindaco", "Il sindaco ha firmato la delibera", "firmato"},
		{"Il sindaco ha firmato la delibera.", "Non solo parole: il sindaco firma la delibera", "Delibera mai firmata dal sindaco", "mai firmata"},
		{"Il paese è rimasto senza acqua.", "Manca l'acqua in paese", "Il paese ha l'acqua", "acqua"},
		{"Il sindaco esclude di candidarsi.", "Il sindaco non si candida", "", ""},
		{"Nessun passeggero è rimasto ferito.", "Passeggeri illesi", "Passeggeri feriti", "feriti"},
		{"Il farmaco non riduce il dolore.", "Il farmaco riduce il dolore?", "Il farmaco riduce il dolore", "riduce"},
	})
}

func TestBackgroundRaisesFewerDoubts(t *testing.T) {
	const headline, claim = "Sale il prezzo del pane", "Il prezzo, secondo i fornai, è in calo."
	assert.True(t, run(t, check.Options{}, headline, claim+filler).Has(check.Doubt))
	assert.False(t, run(t, check.Options{}, headline, filler+filler+" "+claim).Has(check.Doubt))
	assert.False(t, run(t, check.Options{}, headline, "Il prezzo del pane è in calo?"+filler).Has(check.Doubt))
}

func TestOpposites(t *testing.T) {
	checkStories(t, check.Doubt, check.Opposite, []story{
		{"Il prezzo del pane è in calo.", "Scende il prezzo del pane", "Sale il prezzo del pane", "Sale"},
		{"Il prezzo del pane non è aumentato.", "Scende il prezzo del pane", "", ""},
		{"Salgono gli affitti, calano i mutui.", "Affitti in aumento e mutui in calo", "", ""},
		{"Il consiglio ha bocciato il bilancio.", "Bilancio respinto", "Bilancio approvato", "approvato"},
		{"Per i giudici la tassa è illegittima.", "Tassa illegittima", "Tassa legittima", "legittima"},
	})
}

func TestOverclaims(t *testing.T) {
	checkStories(t, check.Doubt, check.Overclaim, []story{
		{"La fabbrica potrebbe chiudere a giugno.", "La fabbrica rischia di chiudere", "La fabbrica chiude a giugno", "chiude"},
		{"Il cassiere avrebbe sottratto l'incasso.", "Cassiere accusato di aver sottratto l'incasso", "Il cassiere ha sottratto l'incasso", "sottratto"},
		{"Il caffè abbasserebbe il colesterolo.", "Il caffè abbassa il colesterolo?", "Il caffè abbassa il colesterolo", "abbassa"},
		{"Il rogo è forse doloso.", "Rogo, ipotesi dolosa", "Il rogo è doloso", "doloso"},
		{"Secondo indiscrezioni il portiere andrà via.", "Il portiere verso l'addio", "Ufficiale: il portiere va via", "Ufficiale"},
	})
}

func TestTimes(t *testing.T) {
	checkStories(t, check.Doubt, check.Time, []story{
		{"Il furto è avvenuto alle 3 di notte.", "Furto nella notte", "Furto nel pomeriggio", "pomeriggio"},
		{"Il mercatino apre il 23 dicembre.", "Il mercatino apre a Natale", "Il mercatino apre a Pasqua", "Pasqua"},
		{"Il sussidio è di 300 euro mensili.", "Sussidio di 300 euro al mese", "Sussidio di 300 euro all'anno", "all'anno"},
		{"Il ponte riapre domani.", "Domani riapre il ponte", "Oggi riapre il ponte", "Oggi"},
		{"Il ponte riapre la prossima settimana.", "Il ponte riapre martedì", "Il ponte riapre il mese prossimo", "mese prossimo"},
		{"Il ponte riapre presto.", "Il ponte riapre", "Il ponte riapre a marzo", "marzo"},
		{"Il sindaco si è dimesso prima del voto.", "Sindaco dimesso alla vigilia del voto", "Sindaco dimesso dopo il voto", "dopo il voto"},
		{"La mostra resta aperta da marzo fino a giugno.", "Mostra aperta fino a giugno", "Mostra aperta fino a marzo", "marzo"},
	})
}

func TestRoles(t *testing.T) {
	const council = `«Rifaremo il ponte entro l'anno», ha detto l'assessore Ugo Sarteni. La consigliera Lia Corvetti ha replicato: «Mancano i soldi per i cantieri».`
	const trial = "Il tesoriere Ugo Sarteni è stato arrestato, mentre la preside Lia Corvetti è indagata. Il geometra Ivo Malaspina ha consegnato i registri."
	checkStories(t, check.Doubt, check.Role, []story{
		{council, "Sarteni: «Rifaremo il ponte»", "Corvetti: «Rifaremo il ponte»", "Corvetti"},
		{council, "«Mancano i soldi», dice Corvetti", "«Mancano i soldi», dice Sarteni", "Sarteni"},
		{council, "La risposta a Sarteni: «Mancano i soldi»", "", ""},
		{trial, "Arrestato Sarteni", "Arrestata Corvetti", "Arrestata Corvetti"},
		{trial, "Corvetti indagata", "Malaspina indagato", "Malaspina indagato"},
		{"Il sindaco Ugo Sarteni e la preside Lia Corvetti, entrambi indagati, tacciono.", "Sarteni indagato", "", ""},
	})
}

func TestCourtStages(t *testing.T) {
	checkStories(t, check.Fact, check.Overclaim, []story{
		{"Il farmacista è indagato per truffa.", "Farmacista indagato per truffa", "Farmacista condannato per truffa", "condannato"},
		{"Il farmacista è indagato per truffa.", "Truffa, il farmacista rischia l'arresto", "Truffa, farmacista a processo", "processo"},
		{"Il farmacista indagato è morto in casa.", "Farmacista morto per arresto cardiaco", "", ""},
	})
	checkStories(t, check.Fact, check.Opposite, []story{
		{"Il giudice ha assolto il farmacista.", "Farmacista prosciolto", "Farmacista condannato", "condannato"},
	})
}

func TestNoneAgainstACount(t *testing.T) {
	checkStories(t, check.Doubt, check.Negation, []story{
		{"Nella frana sono rimaste ferite tre persone.", "Frana, nessun ferito grave", "Frana in valle senza feriti", "senza feriti"},
		{"Il crollo ha causato due morti e nessun ferito.", "Crollo, nessun ferito", "Crollo, nessuna vittima", "nessuna vittima"},
	})
}

func TestACorrectionIsAboutTheSameThing(t *testing.T) {
	const regions = "In Lombardia i morti sono 120. In Campania il bilancio non è ancora noto."
	for _, c := range []struct{ article, headline, want string }{
		{regions, "In Lombardia 288 morti", "the article says 120, the headline says 288"},
		{regions, "In Campania 288 morti", "the article does not give the figure 288"},
		{regions, "Campania, 288 morti", "the article does not give the figure 288"},
		{"A Valdoro si contano 120 sfollati e a Montecavo 80 sfollati.", "A Montecavo 95 sfollati", "the article says 80, the headline says 95"},
		{"A Valdoro si contano 120 sfollati e a Montecavo 80 sfollati.", "Alluvione, 95 sfollati", "the article does not give the figure 95"},
		{"Nel 2021 i turisti furono 900. Il 2024 è andato meglio.", "Nel 2024 i turisti sono 700", "the article does not give the figure 700"},
		{"L'ospedale ha eseguito 204 trapianti.", "Sei trapianti in una notte sola", "the article does not give the figure Sei"},
		{"La benzina costa 1,85 euro. Sale anche il gasolio.", "Il gasolio costa 1,75 euro", "the article does not give the figure 1,75"},
		{"Gli uomini assunti sono 40. L'azienda cerca anche donne.", "Assunte 25 donne", "the article does not give the figure 25"},
		{"Il museo espone 550 reperti in dodici sale.", "Il museo ha 550 sale", "the article gives the figure 550 for something else"},
		{"Le vendite sono calate del 7%.", "Vendite +7%", "the article has a change of +7% in the other direction"},
	} {
		report := run(t, check.Options{Ignore: []check.Kind{check.Time}}, c.headline, c.article+filler)
		assert.Equal(t, []string{c.want}, alarms(report), c.headline)
	}
}
