defaults:
  locale: en-GB
  extract:
    # This is the text of a page, and of a PDF or an Office file.
    text: "::article"
    fines:
      each: "table#fines::table"
      fields:
        region: /Region
        firm: /Firm
        decided: { from: /Decided, as: date }
        amount: { from: /Fine Amount, as: number }
        paid: { from: /Fine Paid, match: "(?i)^yes", as: boolean }
