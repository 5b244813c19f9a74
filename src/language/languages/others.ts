/** Common words of Latin-script languages that have no file here, so that they are not taken for one that has. */
export const OTHER_MARKERS = `
  il che di della delle dello degli nel nella nelle sono gli questo questa questi perché anche più senza sul sulla
  non mai sempre per una è devi deve quando dopo fare usare essere prima alla dei ogni niente cosa tutti
  het een niet van voor zijn naar nooit altijd geen deze wordt moet ook maar zonder eerst graag ik je dat wij
  och att inte är för som aldrig alltid ska från jag ikke og ikkje skal til det ett på uden uten
  nie się jest że nigdy zawsze tylko bez czy jak oraz przed proszę dla
  nikdy vždy jsou není když nebo jako také prosím pouze aby jsem
  bir ve için değil asla ile bu her zaman lütfen önce sonra olarak
  yang dan tidak untuk dengan jangan ini itu dari selalu harus saya
  että älä koskaan aina ei ole kun mutta ovat
  és hogy nem egy az soha mindig csak kell
  și să nu niciodată pentru este cu din în
  không của và là các được này cho với
`;

/** Markers that English jargon uses too. They count only beside one that it does not. */
export const WEAK_MARKERS = `
  no y e o os de em en la le un al del con sin non per die das den des du im mit est et ne si se su sa ses da dos na
  nos um com para pour sans au aux il di ai ci es lo mi ni te tu ya eu cu din van het je til det ve bu az dan ini ole
  fare prima mon mal hay est favor nada ser ce pas ei och col
`;

/** Letters that none of the known languages has. */
export const OTHER_LETTERS = /[ìòåøæþðĀ-őŔ-ɏḀ-ỿ]/;
