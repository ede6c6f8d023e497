# A small application for renting out machines. docs/building.md builds it and promotes it.
version: 2
entities:
  - name: Machines
    title: { en: Machines, uk: Техніка }
    titleField: name
    fields:
      - { name: name, type: text, required: true }
      - { name: code, type: text }
  - name: Rentals
    title: { en: Rentals, uk: Оренда }
    titleField: number
    fields:
      - { name: number, type: text, required: true }
      - { name: machine, type: relation, target: Machines }
      - { name: start, type: date }
      - { name: state, type: enum, values: [booked, out, back], default: booked }
menus:
  - name: Rental
    items:
      - { name: Machines, href: /entity/Machines }
      - { name: Rentals, href: /entity/Rentals }
automations:
  - name: Check a rental
    graph:
      nodes:
        - { id: start, type: triggerEntity, parameters: { entityName: Rentals, event: insert } }
        - id: task
          type: entityCreate
          parameters: { entityName: Tasks, values: { title: Check the new rental } }
      edges:
        - { source: start, output: main, target: task }
