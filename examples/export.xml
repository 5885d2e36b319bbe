<?xml version="1.0" encoding="UTF-8"?>
<!-- A WordPress export of a fictional newspaper. Some headlines are wrong on purpose. -->
<rss version="2.0" xmlns:excerpt="http://wordpress.org/export/1.2/excerpt/" xmlns:content="http://purl.org/rss/1.0/modules/content/"
  xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:wp="http://wordpress.org/export/1.2/">
<channel>
<title>La Voce di Valdrusca</title>
<wp:wxr_version>1.2</wp:wxr_version>
<wp:author><wp:author_login>cultura</wp:author_login><wp:author_display_name>Redazione cultura</wp:author_display_name></wp:author>
<wp:author><wp:author_login>cronaca</wp:author_login><wp:author_display_name>Redazione cronaca</wp:author_display_name></wp:author>
<item>
  <title>Riapre il museo del mare di Portolevo con 650 reperti</title>
  <link>https://example.com/?p=101</link>
  <dc:creator>cultura</dc:creator>
  <excerpt:encoded><![CDATA[Il restauro è costato 4,2 milioni di euro.]]></excerpt:encoded>
  <content:encoded><![CDATA[<p>Dopo tre anni di lavori, sabato riapre il museo del mare di Portolevo. Il nuovo percorso espone 550 reperti in dodici sale, tra cui le anfore recuperate dal relitto romano scoperto davanti al faro nel 1998. Il restauro dell'antico magazzino del sale è costato 4,2 milioni di euro, pagati in gran parte dalla Regione.</p>
<p>«Restituiamo alla città la sua memoria», ha detto la direttrice Marta Bellandi durante la visita riservata alla stampa. La sala più grande ospita la ricostruzione di un tratto dello scafo, lungo nove metri, che i visitatori potranno attraversare su una passerella di vetro. Al primo piano trovano posto gli strumenti dei maestri d'ascia e le fotografie donate dalle famiglie dei pescatori.</p>
<p>Il biglietto costerà 8 euro, ma per tutto il primo mese i residenti non pagheranno l'ingresso. Le scuole potranno prenotare i laboratori di archeologia subacquea, che si terranno ogni martedì mattina nella vecchia darsena. Tutte le sale sono ora accessibili in sedia a rotelle, e le didascalie sono scritte anche in braille.</p>
<p>Prima della chiusura il museo accoglieva circa 20.000 persone all'anno. Secondo il sindaco Paolo Ferrandi i visitatori potrebbero raddoppiare, soprattutto se andrà in porto l'accordo con le compagnie dei traghetti. Resta chiusa la terrazza panoramica, dove gli operai stanno ancora sostituendo le ringhiere corrose dalla salsedine: la consegna è prevista per la prossima primavera.</p>]]></content:encoded>
  <wp:post_id>101</wp:post_id><wp:status>publish</wp:status><wp:post_type>post</wp:post_type>
</item>
<item>
  <title>Il ponte sul Drusca chiude per sei mesi, arrivano le navette gratuite</title>
  <link>https://example.com/?p=102</link>
  <dc:creator>cronaca</dc:creator>
  <excerpt:encoded><![CDATA[La spesa prevista è di 8,2 milioni di euro.]]></excerpt:encoded>
  <content:encoded><![CDATA[<p>Il ponte sul fiume Drusca chiuderà al traffico da lunedì per sei mesi. Lo ha deciso la Provincia dopo che le ultime ispezioni hanno trovato tracce di corrosione in due dei cinque piloni. Ogni giorno lo attraversano circa 9.000 veicoli, che dovranno allungare il tragitto di undici chilometri passando per la strada del mulino.</p>
<p>«Non c'è un pericolo immediato, ma aspettare sarebbe da irresponsabili», ha spiegato l'ingegnera Silvia Carrozzi, che dirige il cantiere. Gli operai rinforzeranno le fondazioni, sostituiranno i giunti e costruiranno una pista ciclabile sul lato a valle. La spesa prevista è di 2,8 milioni di euro. I pedoni potranno continuare a passare su una passerella provvisoria, illuminata anche di notte.</p>
<p>Per ridurre i disagi il Comune di Valdrusca metterà in servizio quattro navette gratuite, che collegheranno i parcheggi delle due sponde con la stazione e con l'ospedale. Le corse partiranno ogni quindici minuti, dalle sei del mattino alle dieci di sera. Un'ambulanza resterà sempre sulla riva destra, dove vivono molti anziani.</p>
<p>I commercianti del borgo vecchio temono di perdere i clienti proprio durante la stagione turistica e hanno chiesto uno sconto sulla tassa dei rifiuti. La giunta ne discuterà giovedì. Il contratto con l'impresa prevede una penale per ogni giorno di ritardo e un premio se i lavori finiranno prima della riapertura delle scuole.</p>]]></content:encoded>
  <wp:post_id>102</wp:post_id><wp:status>publish</wp:status><wp:post_type>post</wp:post_type>
</item>
<item>
  <title>La biblioteca di Roccafiora resterà aperta fino a mezzanotte</title>
  <link>https://example.com/?p=103</link>
  <dc:creator>cultura</dc:creator>
  <excerpt:encoded><![CDATA[La novità nasce da una petizione firmata da 1.200 studenti.]]></excerpt:encoded>
  <content:encoded><![CDATA[<p>La biblioteca comunale di Roccafiora resterà aperta fino a mezzanotte dal lunedì al venerdì. La novità nasce da una petizione firmata da 1.200 studenti, che da tempo chiedevano un posto tranquillo dove preparare gli esami senza dover raggiungere il capoluogo. Il nuovo orario entrerà in vigore a ottobre e sarà sperimentato per un anno.</p>
<p>Nelle ore serali le sale saranno affidate a trenta volontari, affiancati da un custode. Si entrerà con la tessera, che è gratuita, e si potranno prendere i libri in prestito da una postazione automatica. Il Comune ha acquistato ottanta lampade da tavolo e ha rifatto l'impianto di riscaldamento, spendendo in tutto 95.000 euro.</p>
<p>«Una luce accesa in piazza fa bene a tutto il paese», ha commentato l'assessora alla cultura Irene Malaspada. L'anno scorso i prestiti sono aumentati del 18 per cento, grazie soprattutto ai fumetti e ai romanzi per ragazzi. Sono cresciute anche le iscrizioni ai corsi di italiano per stranieri, che si tengono nella sala al piano terra.</p>
<p>L'opposizione ha votato a favore, ma ha chiesto di prolungare anche il servizio degli autobus, perché l'ultima corsa verso le frazioni parte alle nove. L'azienda dei trasporti non ha ancora risposto. Intanto il bar della piazza ha annunciato che terrà aperto più a lungo e che offrirà il caffè a metà prezzo a chi mostra la tessera.</p>]]></content:encoded>
  <wp:post_id>103</wp:post_id><wp:status>publish</wp:status><wp:post_type>post</wp:post_type>
</item>
<item>
  <title>Incredibile: salvati i tre escursionisti dispersi sul monte Falcaro</title>
  <link>https://example.com/?p=104</link>
  <dc:creator>cronaca</dc:creator>
  <excerpt:encoded><![CDATA[]]></excerpt:encoded>
  <content:encoded><![CDATA[<p>Sono stati ritrovati vivi nella notte i tre escursionisti dispersi da domenica pomeriggio sul monte Falcaro. I soccorritori li hanno raggiunti poco dopo le due in un vecchio ricovero per pastori, a 1.900 metri di quota, dove si erano riparati dalla nebbia e dalla grandine. Erano infreddoliti, ma nessuno di loro è ferito.</p>
<p>L'allarme era stato dato dalla gestrice del rifugio, che non li aveva visti arrivare per la cena. Alle ricerche hanno partecipato quaranta volontari, due cani e un drone con una telecamera termica. Il vento ha impedito all'elicottero di alzarsi in volo, e le squadre sono dovute salire a piedi lungo il canalone che parte dalla diga.</p>
<p>«Hanno fatto la cosa giusta, si sono fermati e hanno aspettato», ha raccontato il capo dei soccorritori Nicola Verdasca. Il gruppo aveva perso il sentiero a un bivio dove una frana ha portato via i cartelli. I telefoni non avevano campo, ma uno dei tre ha continuato a fare segnali con una torcia, finché la luce è stata notata dal versante opposto.</p>
<p>I tre, tutti residenti a Valdrusca, sono stati accompagnati in ospedale per un controllo e dimessi in mattinata. L'ente del parco ha promesso di sistemare la segnaletica entro la fine del mese. Dall'inizio dell'estate gli interventi sulla montagna sono già stati diciassette, quasi sempre per persone partite senza guardare le previsioni del tempo.</p>]]></content:encoded>
  <wp:post_id>104</wp:post_id><wp:status>publish</wp:status><wp:post_type>post</wp:post_type>
</item>
<item>
  <title>anfore.jpg</title>
  <wp:post_id>105</wp:post_id><wp:status>inherit</wp:status><wp:post_type>attachment</wp:post_type>
</item>
</channel>
</rss>
