version: 2
entities:
  - name: Rentals
    titleField: number
    fields:
      - { name: number, type: text }
      - { name: start, type: date }
      - { name: state, type: enum, values: [booked, out], default: booked }
      - { name: project, type: relation, target: Projects, default: Depot }
      - { name: end, type: date }
forms:
  - { name: Rental, alias: rental, type: elementForm, entity: Rentals }
workspaces:
  - { name: Rental, alias: rental, defaultRoute: /workspace/rental, sidebarForm: rental }
menus:
  - name: { en: Rental, uk: Оренда }
    href: /workspace/rental
    icon: truck
    items:
      - { name: Rentals, href: /entity/Rentals }
      - { name: New rental, form: rental }
automations:
  - name: Check a rental
    graph:
      nodes:
        - { id: start, type: triggerEntity, parameters: { entityName: Rentals, event: insert } }
        - id: task
          type: entityCreate
          parameters:
            entityName: Tasks
            values: { title: Check it, project: { id: { $title: Depot } } }
      edges:
        - { source: start, output: main, target: task }
