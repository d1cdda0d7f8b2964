// The look of a booklet. The other files of this folder write calls to these functions.

// Each letter is taken from the first of these fonts that has it, or else from any other.
#let korean = ("Noto Sans CJK KR", "NanumBarunGothic", "NanumGothic", "Apple SD Gothic Neo", "Noto Sans KR")
#let serif = ("Libertinus Serif", ..korean)
#let monospace = ("DejaVu Sans Mono", ..korean)
#let rule = 0.5pt + luma(140)
#let shade = luma(242)

#let paragraph(body) = parbreak() + body + parbreak()
#let term(body) = paragraph(strong(body))
#let small(body) = text(size: 0.85em, body)
#let quoted(body) = [“#body”]
#let indented(body) = pad(left: 1.5em, body)
#let centred(body) = block(width: 100%, align(center, body))
#let caption(body) = block(above: 0.6em, small(body))
#let notes(body) = block(above: 1.5em, small(body))
#let mono(body) = text(font: monospace, size: 0.84em, ligatures: false, body)
#let prose(words) = text(font: serif, words)  // within a formula
#let aligned(rows) = rows.map(row => row.join($&$.body)).join(linebreak())

// A picture keeps its own size, unless that is more than the page can spare.
#let tallest = state("tallest", 8cm)
#let picture(path) = box(context layout(room => {
  let own = measure(image(path))
  image(path, width: own.width * calc.min(1, room.width / own.width, tallest.get() / own.height))
}))
#let with-pictures-up-to(height, body) = tallest.update(height) + body + tallest.update(8cm)
#let illustration(body) = block(breakable: false, centred(with-pictures-up-to(4.5cm, body)))

// A word that is longer than the line may break anywhere.
#let verbatim(lines) = {
  set par(justify: false, leading: 0.5em)
  show regex("\S{40,}"): word => word.text.clusters().map(box).join()
  raw(lines, block: true)
}
#let listing(lines) = block(width: 100%, fill: shade, inset: 7pt, verbatim(lines))
#let titled(title) = table.cell(fill: shade, small(strong(title)))

#let files(columns, boxes) = for row in boxes.chunks(columns) {
  let is-long = row.any(((_, lines)) => lines.split("\n").len() > 20 or lines.len() > 1500)
  block(breakable: is-long, table(
    columns: (1fr,) * row.len(),
    table.header(..row.map(((title, _)) => titled(title))),
    ..row.map(((_, lines)) => verbatim(lines)),
  ))
}

#let dialogue(title, judge, solution, next-pass, lines) = block(breakable: lines.len() > 20, table(
  columns: (1fr, 1fr),
  stroke: (x, y) => (x: rule, y: if y < 2 { rule }),
  inset: (x, y) => (x: 6pt, y: if y < 2 { 6pt } else { 3pt }),
  table.header(table.cell(colspan: 2, fill: shade, small(strong(title))), small(judge), small(solution)),
  ..for line in lines {
    if line.starts-with("<") { (verbatim(line.slice(1)), []) }
    else if line.starts-with(">") { ([], verbatim(line.slice(1))) }
    else { (table.cell(colspan: 2, align: center, emph(if line.trim() == "---" { next-pass } else { line })),) }
  },
  table.hline(stroke: rule),
))

#let sample(body, drawing, is-narrow) = if drawing == none { body } else if is-narrow {
  let beside = with-pictures-up-to(4cm, picture(drawing))
  block(breakable: false, grid(columns: (1fr, 7.5cm), gutter: 0.4cm, body, align(center, beside)))
} else { body + centred(picture(drawing)) }

#let pages(path, count) = for number in range(1, count + 1) {
  pagebreak(weak: true) * calc.min(1, number - 1)
  block(height: 1fr, image(path, page: number, width: 100%, height: 100%, fit: "contain"))
}

#let cover(title, lines) = page(header: none, footer: none, {
  set par(justify: false)
  v(1fr)
  align(center, {
    block(below: 2.4em, text(size: 28pt, weight: "bold", title))
    for line in lines { block(text(size: 15pt, line)) }
  })
  v(1fr)
  show outline.entry: set block(above: 1em)
  pad(x: 15%, text(size: 13pt, outline(title: none, depth: 1)))
  v(2fr)
})

#let chapter(label, title, language, facts, body) = {
  pagebreak(weak: true)
  set text(lang: language)
  heading(level: 1, if label == "" { title } else { label + ". " + title })
  block(above: 0.9em, below: 1.3em, width: 100%, stroke: (bottom: rule), inset: (bottom: 0.7em), {
    set par(justify: false)
    if facts != () { small(facts.map(((name, value)) => box(strong(name) + h(0.5em) + value)).join(h(2em, weak: true))) }
  })
  body
}

#let booklet(title, running-title, body) = {
  set document(title: title, date: none)
  set text(font: serif, size: 11pt, hyphenate: false)
  set par(justify: true, leading: 0.7em, spacing: 1.1em)
  set table(stroke: rule, inset: 6pt)
  set list(indent: 0.8em)
  set enum(indent: 0.8em)
  show table: set par(justify: false)
  show raw: set text(font: monospace, size: 9pt)
  show heading: set text(size: 11pt)
  show heading.where(level: 1): set text(size: 20pt)
  show heading.where(level: 2): set text(size: 13pt)
  show heading: set block(above: 1.4em, below: 0.8em)
  set page(
    paper: "a4",
    margin: (x: 2cm, y: 2.1cm),
    header: context {
      let begun = query(heading.where(level: 1)).filter(each => each.location().page() <= here().page())
      text(size: 9pt, fill: luma(80), running-title + h(1fr) + if begun != () { begun.last().body })
    },
    footer: context align(center, small(counter(page).display("1 / 1", both: true))),
  )
  body
}
