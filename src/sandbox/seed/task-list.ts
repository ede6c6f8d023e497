import { USER } from './people.js';

export interface SeedTask {
  title: string;
  stage?: string;
  to?: number;
  /** Days from today; 0 is the last second of today. */
  due?: number;
  priority?: string;
  type?: string;
  parent?: string;
  tags?: string[];
  watchers?: number[];
  html?: string;
}

export interface SeedProject {
  title: string;
  workflow: string;
  lead: number;
  tasks: SeedTask[];
}

const {
  olena,
  taras,
  annaMiller,
  annaBondar,
  ihor,
  mariana,
  sean,
  andriiDeveloper,
  andriiAccountant,
} = USER;

const WEBSITE: SeedTask[] = [
  {
    title: 'Launch the new home page',
    stage: 'In Progress',
    to: olena,
    due: 7,
    priority: 'high',
    tags: ['frontend'],
    watchers: [taras, annaMiller],
    html: '<p>Ship the <strong>new layout</strong> &amp; retire the old one.</p>',
  },
  {
    title: 'Design the hero section',
    stage: 'Done',
    to: annaMiller,
    due: -6,
    parent: 'Launch the new home page',
  },
  {
    title: 'Build the navigation menu',
    stage: 'In Progress',
    to: andriiDeveloper,
    due: 3,
    parent: 'Launch the new home page',
    tags: ['frontend'],
  },
  {
    title: 'Write the launch announcement',
    stage: 'Backlog',
    to: mariana,
    due: 6,
    parent: 'Launch the new home page',
  },
  {
    title: 'Fix the login redirect loop',
    stage: 'In Progress',
    to: olena,
    due: -3,
    priority: 'urgent',
    type: 'Bug',
    tags: ['backend', 'терміново'],
    watchers: [annaBondar],
    html: '<p>An expired session bounces between two pages.</p>',
  },
  { title: 'Approve the colour palette', stage: 'Review', to: olena, due: 0, priority: 'high' },
  { title: 'Choose a hosting provider', stage: 'Done', to: olena, due: -10 },
  { title: 'Translate the blog archive', stage: 'On Hold', to: olena, due: 30, priority: 'low' },
  { title: 'Collect ideas for the careers page', stage: 'Backlog', to: olena, priority: 'low' },
  {
    title: 'Speed up image delivery',
    stage: 'Review',
    to: taras,
    due: 2,
    tags: ['backend'],
    watchers: [olena],
  },
  {
    title: 'Contact form drops attachments',
    stage: 'Backlog',
    to: taras,
    due: -1,
    priority: 'high',
    type: 'Bug',
    tags: ['backend', 'frontend'],
  },
  { title: 'Test checkout on mobile', stage: 'In Progress', to: annaBondar, due: 4 },
  { title: 'Animated background', stage: 'Cancelled', to: annaMiller, priority: 'low' },
  { title: 'Audit accessibility', stage: 'Backlog' },
  { title: 'Old sitemap draft', stage: 'Backlog', to: olena, due: -20 },
];

const CRM: SeedTask[] = [
  {
    title: 'Підготувати комерційну пропозицію',
    stage: 'В роботі',
    to: olena,
    due: -1,
    priority: 'high',
    tags: ['терміново'],
    watchers: [ihor],
    html: '<p>Врахувати знижку для партнерів.</p>',
  },
  { title: 'Зустріч із замовником', stage: 'Нова', to: olena, due: 1, type: 'Зустріч' },
  { title: 'Погодити бюджет', stage: 'Review', to: olena, due: 3 },
  { title: 'Імпортувати базу клієнтів', stage: 'В роботі', to: ihor, due: 5, watchers: [olena] },
  {
    title: 'Прибрати дублікати контактів',
    stage: 'Нова',
    to: mariana,
    due: 4,
    parent: 'Імпортувати базу клієнтів',
  },
  { title: 'Налаштувати воронку продажів', stage: 'Завершено', to: ihor, due: -8 },
  { title: 'Провести навчання менеджерів', stage: 'Нова', to: ihor, due: 14, type: 'Зустріч' },
  {
    title: 'Виставити рахунок за ліцензії',
    stage: 'В роботі',
    to: andriiAccountant,
    due: -2,
    priority: 'urgent',
  },
  { title: 'Запустити розсилку', stage: 'Нова', to: mariana, due: 10 },
  { title: 'Інтеграція з факсом', stage: 'Скасовано', to: taras, priority: 'low' },
  { title: 'Підписати договір', stage: 'Завершено', to: ihor, due: -15, priority: 'high' },
];

const UPTIME: SeedTask[] = [
  {
    title: 'Set up database failover',
    stage: 'In Progress',
    to: sean,
    due: 8,
    priority: 'urgent',
    tags: ['backend'],
  },
  { title: 'Rehearse a restore from backup', stage: 'Backlog', to: sean, due: 12 },
  { title: 'Renew TLS certificates', stage: 'Done', to: sean, due: -4, priority: 'high' },
  {
    title: 'Disk is 95% full on db_main',
    stage: 'Review',
    to: taras,
    due: 0,
    type: 'Bug',
    tags: ['терміново'],
  },
  { title: 'Write the incident runbook', stage: 'Backlog', to: olena, due: 12 },
  { title: 'Weekly reliability review', stage: 'Backlog', to: sean, due: 2, type: 'Зустріч' },
  { title: 'Move logs to cold storage', stage: 'On Hold', to: taras, priority: 'low' },
];

const CHECKS: SeedTask[] = [
  { title: 'List the endpoints to monitor', stage: 'Done', to: annaBondar, due: -12 },
  {
    title: 'Generate checks from the API catalogue',
    stage: 'In Progress',
    to: taras,
    due: 9,
    tags: ['backend'],
  },
  { title: 'Silence flapping alerts', stage: 'Backlog', to: sean, due: -5, type: 'Bug' },
  {
    title: 'Publish the status page',
    stage: 'Backlog',
    to: andriiDeveloper,
    due: 20,
    tags: ['frontend'],
  },
  { title: 'Add probes in three regions', stage: 'Backlog', priority: 'low' },
  { title: 'Review monitoring costs', stage: 'Review', to: andriiAccountant, due: 6 },
];

// A `%` taken for a wildcard would make the third title match the fourth.
export const PROJECTS: SeedProject[] = [
  { title: 'Website Redesign', workflow: 'Development', lead: olena, tasks: WEBSITE },
  { title: 'Впровадження CRM', workflow: 'Продажі', lead: ihor, tasks: CRM },
  { title: '100% Uptime', workflow: 'Development', lead: sean, tasks: UPTIME },
  { title: '1000 Uptime Checks', workflow: 'Development', lead: sean, tasks: CHECKS },
];
