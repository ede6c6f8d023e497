version: 1
entities:
  - name: Authors
    title: { en: Authors, uk: Автори }
    titleField: name
    options: [comments]
    fields:
      - {
          name: name,
          type: text,
          required: true,
          unique: true,
          maxLength: 80,
          options: { searchable: true },
        }
      - { name: bestBook, type: many-to-one, target: Books, required: true }
  - name: Books
    title: { en: Books }
    fields:
      - { name: author, type: many-to-one, target: Authors, required: true }
      - { name: price, type: numeric, decimalPlaces: 3, default: 0, minValue: 0 }
      - { name: published, type: timestamp, subType: date }
      - {
          name: genre,
          type: enum,
          subType: genre,
          values: [{ value: prose, title: { en: Prose } }, { value: verse }],
        }
  - name: BookChapters
    parent: Books
    fields:
      - { name: sequel, type: many-to-one, target: BookChapters }
  - name: Tasks
    system: true
    options: [customFields]
    fields:
      - { name: book, type: many-to-one, target: Books }
    customFields:
      - name: pages
        type: integer
        contexts:
          - { field: project, title: Trade fair, required: true }
